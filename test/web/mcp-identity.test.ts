import { afterAll, expect, test } from "vitest";
import { endProcesses } from "@/e2e/support/process";
import { startEverything } from "@/e2e/support/web";
import { OPERATOR } from "@/lib/domain/principal";
import { startWeb } from "./support";

afterAll(endProcesses);

test("an approval holds for a server's address, not for its name or its key", async () => {
  const { url } = await startEverything();
  const { web, begin, answer, finish, run } = await startWeb();
  async function save(address: string, key = "first-key") {
    await web().mcp.save(OPERATOR, "all", { url: address, headers: { "X-Api-Key": key } });
    await web().mcp.check("all");
  }
  const echo = ["mcp__all__echo", { message: "Hi" }] as const;
  await save(url);
  await begin(...echo);
  await answer("alike");
  await finish();
  await save(url, "second-key");
  expect((await run(...echo)).text).toContain("Hi");

  await save(`${url}?other`);
  await begin(...echo);
  const unanswered = await answer("once", false);
  expect(unanswered.title).toBe("Use echo of the MCP server all");
  expect((await finish()).text).toMatch(/refused/);
});

test("a call is asked for again if its server was replaced while it waited", async () => {
  const { url } = await startEverything();
  const { web, begin, answer, finish, chat } = await startWeb();
  await web().mcp.save(OPERATOR, "all", { url });
  await web().mcp.check("all");
  await begin("mcp__all__echo", { message: "Hi" });
  await chat.reaches({ openAsks: 1, busy: false });
  await web().mcp.save(OPERATOR, "all", { url: `${url}?other` });
  await web().mcp.check("all");
  const [first, second] = [await answer("once"), await answer("once")];
  expect(second.id).not.toBe(first.id);
  expect((await finish()).text).toContain("Hi");
});
