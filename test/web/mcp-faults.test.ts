import type { ServerResponse } from "node:http";
import { expect, test } from "vitest";
import { unrulyServer } from "@/e2e/support/web";
import { OPERATOR } from "@/lib/domain/principal";
import { MAX_MCP_CONNECTIONS } from "@/lib/tools/mcp/connection-pool";
import { call, done, eventually, gate, labels } from "../engine/harness";
import { site } from "../site";
import { failed, startWeb } from "./support";

const TOKEN = "token-0123456789abcdef";

async function startUnruly(options: Parameters<typeof startWeb>[0] = {}) {
  const server = unrulyServer({ API_TOKEN: TOKEN, DATABASE: "db://app:hunter2@db/main" });
  server.entry.args.push("--key=first-secret", "--password", "second-secret", "/srv/docs");
  const skein = await startWeb({ mcpServers: { odd: server.entry }, ...options });
  await skein.web().mcp.firstChecksDone;
  return { ...skein, server, odd: (name: string) => skein.run(`mcp__odd__${name}`) };
}

test("a server that dies, floods or hangs fails that call, and the next call reconnects", async () => {
  const { odd, begin, finish, pass, server } = await startUnruly();
  expect(await odd("die")).toMatchObject(failed(/"odd" exited with code 3/));
  expect(await odd("bytes")).toMatchObject(failed(/more than 10,000,000 bytes/));
  expect(await odd("lines")).toMatchObject(failed(/more than 5,000 messages/));
  await begin("mcp__odd__hang");
  await pass(300_000);
  expect(await finish()).toMatchObject(failed(/did not answer within 300 seconds/));
  const { text } = await odd("pid");
  expect((await odd("pid")).text).toBe(text);
  await eventually(server.alive).toEqual([text]);
});

test("an error quotes nothing that the server was given", async () => {
  const { odd, web } = await startUnruly();
  const { text } = await odd("leak");
  expect(text).toMatch(/Bad \[hidden\] for .*\/srv\/docs/);
  expect(text).not.toMatch(/token-0|hunter2|secret/);
  expect(web().mcp.views()).toMatchObject([{ status: "ready", error: null }]);
});

test("a call is stopped at once, and is not run again after a crash", async () => {
  const { begin, chat, server, crash, finish } = await startUnruly();
  const hangs = () => server.noted().filter((line) => line === "hanging").length;
  await begin("mcp__odd__hang");
  await eventually(hangs).toBe(1);
  await chat.stop();
  await chat.rests();
  await begin("mcp__odd__hang");
  await eventually(hangs).toBe(2);
  await crash();
  expect(await finish()).toMatchObject(failed(/outcome unknown/));
  expect(hangs()).toBe(2);
});

test("a child's server ends with the child, along with what it started", async () => {
  const { activate, model, server } = await startUnruly();
  const { result } = await activate("A", { delivery: "caller" });
  await model.answer("A", call("mcp__odd__breed"));
  const last = await model.next("A");
  expect(server.alive()).toHaveLength(2);
  last.reply(done("Done."));
  await result;
  await eventually(server.alive).toEqual([]);
});

test("names are valid everywhere, apart from each other and from ours", async () => {
  const { odd, web } = await startUnruly();
  const names = web().mcp.tools.map(({ name }) => name);
  expect(new Set(names).size).toBe(14);
  for (const name of names) expect(name).toMatch(/^mcp__odd__[\w-]{1,54}$/);
  const reached: string[] = [];
  for (const name of names.filter((one) => one.includes("a_b"))) {
    reached.push((await odd(name.slice("mcp__odd__".length))).text);
  }
  expect(reached.toSorted()).toEqual(["a.b", "a/b", "a_b"]);
});

test("a server's new tool can be called at once, but is defined only for new sessions", async () => {
  const { odd, web, chat, model } = await startUnruly();
  const { tools } = web().mcp;
  const { offered } = await odd("shuffle");
  await odd("pid");
  await web().mcp.check("odd");
  expect(web().mcp.tools).toBe(tools);
  await odd("grow");
  await eventually(() => web().mcp.tools.length).toBe(tools.length + 1);
  expect(await odd("grown")).toMatchObject({ isError: false, offered });
  expect(model.requests("chat").at(-1)!.facts.at(-1)).toContain("mcp__odd__* (1 tool)");
  await chat.start("F", { provider: "fork" });
  expect((await model.next("F")).tools).toEqual(offered);
  await chat.start("A");
  expect((await model.next("A")).tools).toContain("mcp__odd__grown");
});

test("a silent server delays neither a start nor a model call, and is tried again", async () => {
  const { server, restart, request, web, pass } = await startUnruly();
  const { body } = await request();
  server.mute();
  await restart();
  expect((await request()).body.tools).toEqual(body.tools);
  expect(web().mcp.views()).toMatchObject([{ status: "connecting" }]);
  await pass(30_000);
  await eventually(() => web().mcp.views()[0]!.error).toMatch(/within 30 seconds/);
  server.unmute();
  await pass(60_000);
  await eventually(() => web().mcp.views()).toMatchObject([{ status: "ready" }]);
});

test("a command that does not exist is reported", async () => {
  const { web } = await startWeb({ mcpServers: { lost: { command: "/no/such/program" } } });
  await web().mcp.firstChecksDone;
  expect(web().mcp.views()[0]!.error).toMatch(/could not be started. Check its command/);
});

test("children that call nothing start nothing, and those that do share a bounded number", async () => {
  const held = gate();
  let [answered, most] = [0, 0];
  const { activate, server } = await startUnruly({
    harness: { limits: { maxRunning: 100 } },
    scripts: {
      Idle: done("Done."),
      "*": ({ called }) => {
        most = Math.max(most, server.alive().length);
        if (called.length === 0) return call("mcp__odd__pid");
        answered++;
        return (async function* () {
          await held.pass();
          yield done("Done.");
        })();
      },
    },
  });
  await (
    await activate("Idle", { delivery: "caller" })
  ).result;
  expect(server.noted()).toHaveLength(1);

  const count = MAX_MCP_CONNECTIONS + 4;
  const all = await Promise.all(labels(count).map((one) => activate(one, { delivery: "caller" })));
  await eventually(() => answered).toBe(count);
  expect(server.noted()).toHaveLength(1 + count);
  expect(most).toBe(MAX_MCP_CONNECTIONS);
  held.open();
  await Promise.all(all.map(({ result }) => result));
  expect(server.alive()).toEqual([]);
});

test("headers are sealed, go only to their address, and are in no error", async () => {
  const seen: unknown[] = [];
  let answer = (response: ServerResponse): unknown => response.writeHead(401).end(TOKEN);
  const elsewhere = await site(({ headers }, response) => {
    seen.push(headers.authorization);
    response.end("<html>");
  });
  const { url } = await site(({ headers }, response) => {
    seen.push(headers.authorization);
    answer(response);
  });
  const { web, database, restart, sealing } = await startWeb();
  const tried = (address = url) => web().mcp.test("far", { url: address });
  await web().mcp.save(OPERATOR, "far", { url, headers: { Authorization: `Bearer ${TOKEN}` } });
  await eventually(() => web().mcp.views()[0]!.error).toMatch(/status 401. Check its headers\.$/);

  answer = (response) => response.writeHead(307, { location: elsewhere.url }).end();
  await expect(tried()).rejects.toThrow("status 307");
  await expect(tried(elsewhere.url)).rejects.toThrow("does not answer in MCP");
  expect(seen).toEqual([`Bearer ${TOKEN}`, `Bearer ${TOKEN}`, undefined]);
  expect(JSON.stringify([database.batches, web().mcp.views()])).not.toContain(TOKEN);

  answer = (response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).write(Buffer.alloc(11e6, "x"));
  await expect(tried()).rejects.toThrow("more than 10,000,000 bytes");

  sealing.secret = "another secret";
  await restart();
  await eventually(() => web().mcp.views()[0]!.error).toMatch(/cannot be decrypted/);
  await expect(web().mcp.save(OPERATOR, "far", { url })).rejects.toThrow("cannot be decrypted");
});
