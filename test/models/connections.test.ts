import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { gate } from "@/e2e/support/model";
import { Audit } from "@/lib/access/audit";
import { connectionInput } from "@/lib/domain/models";
import { OPERATOR, type Person } from "@/lib/domain/principal";
import { parseInput } from "@/lib/domain/requests";
import { TOUR_MODEL } from "@/lib/domain/tour";
import { openModels, type ModelsOptions } from "@/lib/models/managed-models";
import type { Models } from "@/lib/models/model";
import { PROBE_DEADLINE_MS } from "@/lib/models/probe";
import { nodeClock } from "@/lib/platform/node/clock";
import { loadPriceList } from "@/lib/platform/node/price-list";
import { openDatabase } from "@/lib/platform/node/storage/database";
import { openStore } from "@/lib/store/store";
import { newId } from "@/lib/util/ids";
import { failureOf, KEY, manualClock, PROFILE, serve, transport, user } from "./support";

const MEMBER: Person = {
  kind: "person",
  id: "member",
  name: "Member",
  role: "member",
  isFirstAdmin: false,
};

/** A model server, and a function that opens the models on one database, as a restart would. */
async function setUp() {
  const folder = mkdtempSync(join(tmpdir(), "skein-models-"));
  const connection = await openDatabase({ url: `file:${join(folder, "skein.db")}` }, "drizzle");
  onTestFinished(() => {
    connection.close();
    rmSync(folder, { recursive: true });
  });
  const { database } = await openStore({
    connection,
    clock: nodeClock,
    newId,
    log: () => {},
    onDeposed: () => {},
  });
  const server = await serve(() => "Hello");
  const host = { transport, clock: nodeClock, loadPriceList };
  const defaults = {
    database,
    audit: new Audit(database, nodeClock),
    secret: "secret",
    environment: {},
    ...host,
  };
  return {
    server,
    connection,
    input: { baseUrl: server.baseUrl, model: "small" },
    open: (options: Partial<ModelsOptions> = {}) => openModels({ ...defaults, ...options }),
    lastKey: () => server.requests.at(-1)!.headers.authorization?.replace("Bearer ", ""),
  };
}

function ask(models: Models, model: string) {
  const request = { profile: { ...PROFILE, model }, messages: [user("Hi")] };
  return models.call(request, () => {}, new AbortController().signal);
}

describe("an address", () => {
  const addressOf = (baseUrl: string) =>
    parseInput(connectionInput, { baseUrl, model: "m" }).baseUrl;

  test.each([
    ["https://models.example/v1/", "https://models.example/v1"],
    [" HTTPS://Models.example:443//v1 \n", "https://models.example/v1"],
    ["https://models.example/v1/chat/completions/", "https://models.example/v1"],
    ["https://models.example/d/chat/completions?v=1#top", "https://models.example/d?v=1"],
    ["http://localhost:11434", "http://localhost:11434"],
    ["http://[::1]:8000/v1", "http://[::1]:8000/v1"],
  ])("pasted as %j is read as %s", (pasted, address) => {
    expect(addressOf(pasted)).toBe(address);
  });

  test.each([
    ["localhost:11434/v1", "starts with http://"],
    ["file:///models", "starts with http://"],
    ["https://name:word@models.example", "user name or password"],
  ])("such as %s is refused", (pasted, words) => {
    expect(() => addressOf(pasted)).toThrow(words);
  });
});

describe("the environment", () => {
  test("connects a model, and any other id at the same endpoint", async () => {
    const { server, open, lastKey } = await setUp();
    const OPENAI_BASE_URL = `${server.baseUrl}/chat/completions?v=1`;
    const environment = { ...server.env, OPENAI_BASE_URL, OPENAI_API_KEY: `${KEY}\r\n` };
    const models = await open({ environment });
    expect(models.defaultModel()).toBe("openai/mock");
    await ask(models, "openai/vendor/large:free");
    expect(server.requests).toMatchObject([
      { model: "vendor/large:free", url: "/v1/chat/completions?v=1" },
    ]);
    expect(lastKey()).toBe(KEY);
  });

  test("with a key alone means OpenAI's address, and no default yet", async () => {
    const { open } = await setUp();
    const models = await open({ environment: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: " " } });
    expect(models.settings(OPERATOR)).toMatchObject({
      defaultModel: null,
      connections: [{ name: "openai", baseUrl: "https://api.openai.com/v1", hasKey: true }],
    });
  });

  test.each([
    ["SKEIN_MODEL", "gpt-5"],
    ["SKEIN_MODEL", TOUR_MODEL],
    ["OPENAI_BASE_URL", "models.example"],
    ["OPENAI_API_KEY", "two words"],
  ])("is refused by name when %s is %s", async (name, value) => {
    const { open } = await setUp();
    await expect(open({ environment: { [name]: value } })).rejects.toThrow(`${name}: `);
  });

  test("fixes the default against the browser", async () => {
    const { server, open, input } = await setUp();
    const models = await open({ environment: server.env });
    expect((await models.save(OPERATOR, "local", input)).defaultModel).toBe("openai/mock");
  });

  test("lets the browser choose the model that it leaves open, and nothing else", async () => {
    const { server, open, input, lastKey } = await setUp();
    const environment = { OPENAI_BASE_URL: server.baseUrl, OPENAI_API_KEY: KEY };
    const models = await open({ environment });
    expect((await models.save(OPERATOR, "openai", input)).defaultModel).toBe("openai/small");
    await ask(models, "openai/small");
    expect(lastKey()).toBe(KEY);

    const moved = { ...input, baseUrl: `${server.baseUrl}/other` };
    await expect(models.save(OPERATOR, "openai", moved)).rejects.toMatchObject({ status: 409 });
    await expect(models.remove(OPERATOR, "openai")).rejects.toMatchObject({ status: 409 });
  });
});

test.each([
  ["anthropic/claude", "ANTHROPIC_API_KEY"],
  ["google/gemini", "GEMINI_API_KEY"],
  ["openai/gpt", "OPENAI_API_KEY"],
  ["small", "Connected: local/small."],
])("the unserved model %s is refused with advice", async (name, words) => {
  const { open, input } = await setUp();
  const models = await open();
  await models.save(OPERATOR, "local", input);
  expect(() => models.check(name)).toThrow(words);
  expect((await failureOf(ask(models, name))).message).toContain(words);
});

describe("a connection made in the browser", () => {
  test("is the default if it came first, whatever is added or edited, until it is removed", async () => {
    const { open, input } = await setUp();
    const models = await open();
    expect(models.defaultModel()).toBeNull();
    for (const name of ["b", "a", "c", "a"]) await models.save(OPERATOR, name, input);
    await (await open()).save(OPERATOR, "d", input);
    expect([models.defaultModel(), (await open()).defaultModel()]).toEqual(["b/small", "b/small"]);
    await models.remove(OPERATOR, "b");
    expect([models.defaultModel(), (await open()).defaultModel()]).toEqual(["a/small", "a/small"]);
  });

  test("keeps its key while the address is the same, until it is emptied", async () => {
    const { open, input, lastKey } = await setUp();
    await (await open()).save(OPERATOR, "local", { ...input, apiKey: KEY });
    const models = await open();
    await models.save(OPERATOR, "local", { ...input, model: "large" });
    await ask(models, "local/large");
    expect(lastKey()).toBe(KEY);
    await models.save(OPERATOR, "local", { ...input, apiKey: "" });
    await ask(models, "local/small");
    expect(lastKey()).toBeUndefined();
  });

  test("never sends its key to a changed address", async () => {
    const { open, input } = await setUp();
    const other = await serve(() => "Hello");
    const models = await open();
    await models.save(OPERATOR, "local", { ...input, apiKey: KEY });
    await models.test(OPERATOR, "local", { ...input, baseUrl: other.baseUrl });
    await models.save(OPERATOR, "local", { ...input, baseUrl: other.baseUrl });
    await ask(models, "local/small");
    const keys = other.requests.map(({ headers }) => headers.authorization);
    expect(keys).toEqual([undefined, undefined]);
  });

  test("asks for its key again when the secret has changed", async () => {
    const { open, input, lastKey } = await setUp();
    await (await open()).save(OPERATOR, "local", { ...input, apiKey: KEY });
    const models = await open({ secret: "another" });
    expect(models.settings(OPERATOR).connections).toMatchObject([{ hasKey: false }]);
    expect((await failureOf(ask(models, "local/small"))).message).toContain("enter it again");
    await models.save(OPERATOR, "local", { ...input, apiKey: KEY });
    await ask(models, "local/small");
    expect(lastKey()).toBe(KEY);
  });

  test("is closed to members, who do not see its address", async () => {
    const { open, input } = await setUp();
    const models = await open();
    await models.save(OPERATOR, "local", input);
    expect(models.settings(MEMBER).connections).toEqual([
      {
        name: "local",
        protocol: "chat-completions",
        model: "small",
        hasKey: false,
        source: "browser",
        version: expect.any(Number),
      },
    ]);
    await expect(models.save(MEMBER, "local", input)).rejects.toMatchObject({ status: 403 });
    await expect(models.test(MEMBER, "local", input)).rejects.toMatchObject({ status: 403 });
    await expect(models.remove(MEMBER, "local")).rejects.toMatchObject({ status: 403 });
  });

  test.each(["scripted", "a/b", "x".repeat(41)])("cannot be named %s", async (name) => {
    const { open, input } = await setUp();
    await expect((await open()).save(OPERATOR, name, input)).rejects.toMatchObject({ status: 400 });
  });
});

test("a test of a connection gives up at its deadline", async () => {
  const { open, input } = await setUp();
  const held = gate();
  const slow = await serve(() => held.pass().then(() => "Late"));
  const clock = manualClock();
  const models = await open({ clock });
  const outcome = models.test(OPERATOR, "local", { ...input, baseUrl: slow.baseUrl });
  await held.reached;
  clock.advance(PROBE_DEADLINE_MS);
  await expect(outcome).rejects.toThrow("did not answer within 30 seconds");
});

async function withFullTable(table: string) {
  const { connection, input, open } = await setUp();
  const models = await open();
  const sql = `create trigger full before insert on ${table} begin select raise(abort, 'full'); end`;
  await connection.write([{ sql, args: [] }]);
  return { models, input, open };
}

test("a setting that cannot be stored is refused as a fault of the database", async () => {
  const { models, input } = await withFullTable("settings");
  await expect(models.save(OPERATOR, "local", input)).rejects.toMatchObject({ status: 500 });
  await expect(models.setDefaults(OPERATOR, {})).rejects.toMatchObject({ status: 500 });
});

test("a setting is not changed unless its entry in the audit log is stored", async () => {
  const { models, input, open } = await withFullTable("audit_log");
  await expect(models.save(OPERATOR, "local", input)).rejects.toMatchObject({ status: 500 });
  expect((await open()).settings(OPERATOR).connections).toEqual([]);
});
