import type { IncomingMessage } from "node:http";
import { expect, test, vi } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import type { Models } from "@/lib/models/model";
import { call } from "../engine/harness";
import { site } from "../site";
import { failed, startWeb } from "./support";

const KEY = "search-key-0123456789";
const FOUND = { title: "Tides", url: "https://a.example/tides" };

async function endpoint(body: unknown) {
  const reply = { status: 200, body };
  const seen: IncomingMessage[] = [];
  const { url } = await site((request, response) => {
    seen.push(request);
    response.writeHead(reply.status).end(JSON.stringify(reply.body));
  });
  return { url: `${url}/`, reply, seen };
}

test("web_search is offered only while an endpoint is set, also after a restart", async () => {
  const { url, seen } = await endpoint({ results: [{ ...FOUND, content: "Twice\na day" }, null] });
  const skein = await startWeb({ mode: "read-only" });
  expect((await skein.request()).tools).not.toContain("web_search");
  await skein.web().search.save(OPERATOR, { kind: "searxng", url });
  await skein.restart();
  const { text } = await skein.run("web_search", { query: "tides & moon" });
  expect(text).toBe("Tides\nhttps://a.example/tides\nTwice a day");
  expect(seen[0]!.url).toBe("/search?format=json&q=tides+%26+moon");
  await skein.rest();
  await skein.web().search.remove(OPERATOR);
  expect((await skein.request()).tools).not.toContain("web_search");
});

test("Brave's key is sealed, goes only to its address, and is in no error", async () => {
  const { url, seen, reply } = await endpoint({
    web: { results: [{ ...FOUND, description: "D" }] },
  });
  const skein = await startWeb();
  const search = () => skein.run("web_search", { query: "tides" });
  await skein.web().search.save(OPERATOR, { kind: "brave", url, apiKey: KEY });
  await skein.web().search.save(OPERATOR, { kind: "brave", url });
  expect((await search()).text).toContain("a.example/tides\nD");
  expect(seen[0]!.url).toMatch(/^\/res\/v1\/web\/search\?/);
  expect(seen[0]!.headers["x-subscription-token"]).toBe(KEY);
  await expect(
    skein.web().search.search({ kind: "brave", url: `${url}other` }, "a"),
  ).rejects.toThrow("needs a key");

  reply.body = { type: "search" };
  expect((await search()).text).toBe("Nothing was found.");
  reply.body = { error: `Bad key ${KEY}` };
  expect(await search()).toMatchObject(failed(/did not answer as Brave does/));
  reply.status = 401;
  expect(await search()).toMatchObject(failed(/401\. Check the key/));
  expect(JSON.stringify([skein.database.batches, skein.web().search.view()])).not.toContain(KEY);

  await skein.rest();
  skein.sealing.secret = "another secret";
  await skein.restart();
  expect(await search()).toMatchObject(failed(/cannot be decrypted/));
});

test("the provider searches when no endpoint is set, for agents whose tools allow it", async () => {
  const searches: Record<string, unknown[]> = {};
  const skein = await startWeb({ scripts: { "*": call("final_output", { summary: "Done." }) } });
  const { models } = (skein.engine().manager as unknown as { deps: { models: Models } }).deps;
  await expect(skein.activate("A", { tools: ["web_search"] })).rejects.toThrow("web_search");
  vi.spyOn(models, "hasWebSearch").mockReturnValue(true);
  const calls = vi.spyOn(models, "call");
  async function run(label: string, tools?: string[]) {
    await (
      await skein.activate(label, { tools, delivery: "caller" })
    ).result;
    const { profile } = calls.mock.lastCall![0];
    searches[label] = [profile.webSearch, profile.tools.some(({ name }) => name === "web_search")];
  }
  await run("All");
  await run("Named", ["web_search"]);
  await run("Without", ["web_fetch"]);
  await skein.web().search.save(OPERATOR, { kind: "searxng", url: (await endpoint({})).url });
  await run("Endpoint");
  expect(searches).toEqual({
    All: [true, false],
    Named: [true, false],
    Without: [undefined, false],
    Endpoint: [undefined, true],
  });
});
