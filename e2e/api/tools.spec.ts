import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { startModel } from "../support/model";
import { endProcesses, skein, startProcess, tempFolder } from "../support/process";
import { startServer } from "../support/server";
import { referenceServer, startSite, unrulyServer } from "../support/web";

test.afterEach(endProcesses);

function dataWith(mcpServers: object) {
  const data = tempFolder();
  writeFileSync(join(data, "skein.json"), JSON.stringify({ mcpServers }));
  return data;
}

test("a page is fetched, and a named server's processes do not outlive a killed Skein", async () => {
  const site = await startSite((_, response) => {
    response.setHeader("content-type", "text/html").end('<p>See <a href="/next">more</a>');
  });
  const model = await startModel(({ toolAnswers }) => {
    if (toolAnswers.length === 0) return { calls: [["web_fetch", { url: site.url }]] };
    expect(toolAnswers[0]).toBe(`See [more](${site.url}/next)`);
    return { calls: [[toolAnswers.length === 1 ? "mcp__odd__breed" : "mcp__odd__hang", {}]] };
  });
  const odd = unrulyServer();
  const env = { ...model.env, SKEIN_ALLOW_PRIVATE: "127.0.0.1" };
  const server = await startServer({ dataDir: dataWith({ odd: odd.entry }), env });
  await expect
    .poll(() => server.json("/api/tools"))
    .toMatchObject({ mcpServers: [{ source: "operator", status: "ready" }] });
  expect((await server.api("/api/tools/mcp/odd", { method: "DELETE" })).status).toBe(409);

  const { id } = await server.json("/api/sessions", { body: { title: "Tools" } });
  await server.api(`/api/sessions/${id}/approvals`, {
    method: "PATCH",
    body: { mode: "automatic" },
  });
  await server.api(`/api/sessions/${id}/messages`, { body: { text: "Go." } });
  await expect.poll(odd.noted).toContain("hanging");
  expect(odd.alive()).toHaveLength(2);
  await server.kill("SIGKILL");
  await expect.poll(odd.alive).toEqual([]);
  expect(model.faults).toEqual([]);
  site.close();
  await model.close();
});

test("the first `skein run` has the tools of a newly named server", async () => {
  const model = await startModel(
    ({ toolAnswers }) => toolAnswers[0] ?? { calls: [["mcp__all__echo", { message: "hello" }]] },
  );
  const all = { command: process.execPath, args: [referenceServer("everything")], trusted: true };
  const env = { ...model.env, SKEIN_DATA: dataWith({ all }) };
  const ended = await startProcess(skein("run", "Echo."), { env }).ended;
  expect(ended).toMatchObject({ code: 0, stdout: "Echo: hello\n" });
  await model.close();
});
