import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { endProcesses, tempFolder } from "@/e2e/support/process";
import { referenceServer, startEverything } from "@/e2e/support/web";
import { OPERATOR } from "@/lib/domain/principal";
import { eventually } from "../engine/harness";
import { failed, startWeb } from "./support";

afterAll(endProcesses);

const stdio = (name: "everything" | "filesystem", argument: string) => ({
  command: process.execPath,
  args: [referenceServer(name), argument],
});

test("over stdio, each kind of answer arrives, and the server sees only its own environment", async () => {
  vi.stubEnv("OPENAI_API_KEY", "the-servers-own-key");
  const env = { REGION: "north-west", API_TOKEN: "token-0123456789" };
  const all = { ...stdio("everything", "stdio"), env, trusted: true };
  const { run, web } = await startWeb({ mcpServers: { all } });
  await web().mcp.firstChecksDone;
  const text = async (name: string, args = {}) => (await run(`mcp__all__${name}`, args)).text;

  expect(await text("get-sum", { a: 2, b: 3 })).toContain("5");
  expect(await text("get-tiny-image")).toContain("[image/png, not shown]");
  expect(await text("get-resource-links", { count: 1 })).toMatch(/\[Resource .+: demo:/);
  expect(await text("get-structured-content", { location: "Chicago" })).toContain("temperature");
  expect(await run("mcp__all__get-sum", { a: "two" })).toMatchObject(failed(/number/));
  const seen = JSON.parse(await text("get-env"));
  expect(seen).toMatchObject({
    REGION: "north-west",
    API_TOKEN: "[hidden]",
    PATH: process.env.PATH,
  });
  expect(seen).not.toHaveProperty("OPENAI_API_KEY");
});

test("tools need approval, for one or for their server, and a read-only chat can only read", async () => {
  const folder = tempFolder();
  const path = join(folder, "a.txt");
  const skein = await startWeb({ mcpServers: { files: stdio("filesystem", folder) } });
  const { begin, answer, finish, run, setMode } = skein;
  await skein.web().mcp.firstChecksDone;

  await begin("mcp__files__write_file", { path, content: "One" });
  await skein.chat.reaches({ openAsks: 1 });
  expect(existsSync(path)).toBe(false);
  // The tool is known from the start, so the approval still holds.
  await skein.restart();
  expect(await answer("chat")).toMatchObject({
    detail: expect.stringContaining("One"),
    scopes: { chat: { label: "write_file of files" }, alike: { label: "every tool of files" } },
  });
  await finish();
  await run("mcp__files__write_file", { path, content: "Two" });
  await begin("mcp__files__list_directory", { path: folder });
  await answer("alike");
  expect((await finish()).text).toContain("a.txt");

  await setMode("read-only");
  const refused = await run("mcp__files__write_file", { path, content: "Three" });
  expect(refused).toMatchObject(failed(/read-only/));
  expect((await run("mcp__files__read_text_file", { path })).text).toBe("Two");
  expect(readFileSync(path, "utf8")).toBe("Two");
});

test("over HTTP, a server that dies fails its call, and is reached again once it is back", async () => {
  let server = await startEverything();
  const { run, begin, finish, web, rest } = await startWeb({ mode: "automatic" });
  const echo = () => run("mcp__all__echo", { message: "hello" });
  await web().mcp.save(OPERATOR, "all", { url: server.url });
  await eventually(() => web().mcp.views()).toMatchObject([{ status: "ready" }]);
  const { text, offered } = await echo();
  expect(text).toBe("Echo: hello");

  // It forgets the session between two calls.
  await server.kill("SIGKILL");
  server = await startEverything(server.port);
  expect((await echo()).text).toMatch(/new connection.*\nEcho: hello/);

  const requests = () => server.printed.output.split("Received MCP POST").length;
  const before = requests();
  await begin("mcp__all__trigger-long-running-operation", { duration: 100, steps: 1 });
  await eventually(requests).toBeGreaterThan(before);
  await server.kill("SIGKILL");
  expect(await finish()).toMatchObject(failed(/"all" could not be reached/));
  expect(await echo()).toMatchObject({ ...failed(/refused the connection/), offered });
  expect(web().mcp.views()).toMatchObject([{ status: "failed" }]);

  server = await startEverything(server.port);
  expect((await echo()).text).toContain("Echo: hello");
  await rest();
  await web().mcp.remove(OPERATOR, "all");
  await server.waitFor(/session termination/);
  expect(web().mcp.tools).toEqual([]);
});
