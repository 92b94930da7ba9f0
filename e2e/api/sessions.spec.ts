import { expect, test } from "@playwright/test";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { MAX_MESSAGE_CHARS } from "../../lib/domain/limits";
import { gate, startModel, type ScriptedModel } from "../support/model";
import { expectProblem } from "../support/problem";
import { endProcesses } from "../support/process";
import { startServer, type TestServer } from "../support/server";

let model: ScriptedModel;
let server: TestServer;
/** Holds every reply to a text that begins with "Slowly", after its first word. */
let held: ReturnType<typeof gate>;

test.beforeAll(async () => {
  model = await startModel(async function* ({ system, last, lastUser, notices }) {
    if (lastUser.startsWith("Slowly")) {
      yield "First ";
      await held.pass();
    }
    if (system.startsWith("You are a child")) {
      const summary = `Did: ${lastUser.split("\n")[0]}`;
      yield { calls: [["final_output", lastUser.includes("price") ? { price: 3 } : { summary }]] };
    } else if (last.content === "Delegate") {
      yield { calls: [["delegate", { label: "Survey", task: "Slowly survey" }]] };
    } else yield notices.length > 0 ? "Noted." : "word.";
  });
  server = await startServer({ env: model.env });
});
test.beforeEach(() => void (held = gate()));
test.afterEach(() => {
  held.open();
  expect(model.faults).toEqual([]);
});
test.afterAll(() => Promise.all([endProcesses(), model.close()]));

const pathOf = ({ id }: { id: string }) => `/api/sessions/${id}`;
const newChat = async (body: object = { title: "Trial" }) =>
  pathOf(await server.json("/api/sessions", { body }));
const send = (path: string, body: object) => server.json(`${path}/messages`, { body });
const reaches = (path: string, state: Record<string, unknown>) =>
  expect.poll(() => server.json(path)).toMatchObject(state);
const messagesOf = async (path: string, query = "") =>
  (await server.json(`${path}/messages?${query}`)).messages;
const childrenOf = async (path: string) => (await server.json(`${path}/children`)).children;

/** The status and the JSON of an answer to a POST. */
async function post(path: string, body = {}) {
  const response = await server.api(path, { body });
  return [response.status, await response.json()];
}

async function watch(path: string) {
  const response = await server.api(`${path}/events`, { headers: { "accept-encoding": "gzip" } });
  const frames = response.body!.pipeThrough(new TextDecoderStream());
  const events: any[] = [];
  const ended = frames
    .pipeThrough(new EventSourceParserStream())
    .pipeTo(new WritableStream({ write: ({ data }) => void events.push(JSON.parse(data)) }));
  return { headers: response.headers, events, ended };
}

test("a chat is made with its defaults, read, changed and deleted", async () => {
  const [status, chat] = await post("/api/sessions");
  const usage = { inputTokens: 0, outputTokens: 0, cost: null };
  expect(status).toBe(201);
  expect(chat).toMatchObject({
    parentId: null,
    rootId: chat.id,
    title: "New chat",
    status: "idle",
    busy: false,
    model: "openai/mock",
    delegation: "background",
    visibility: "private",
    usage,
    treeUsage: usage,
  });
  const path = pathOf(chat);
  expect(await server.json(path)).toEqual(chat);
  const changes = { title: "Plans", model: "openai/other", delegation: "foreground" };
  expect(await server.json(path, { method: "PATCH", body: changes })).toMatchObject(changes);
  expect((await server.api(path, { method: "DELETE" })).status).toBe(204);
  await expectProblem(server.api(path), 404, /no session/);
});

test("chats are listed newest first, searched by title and paged", async () => {
  for (const title of ["100% one", "100% two", "100% three", "1000 four"]) {
    const chat = await newChat({ title, visibility: "team" });
    await post(`${chat}/children`, { task: "A child", delivery: "caller" });
  }
  const search = (more = "") => server.json(`/api/sessions?q=100%25&limit=2${more}`);
  const first = await search();
  expect(first.sessions).toMatchObject([{ title: "100% three" }, { title: "100% two" }]);
  expect(await search(`&before=${first.next}`)).toMatchObject({
    sessions: [{ title: "100% one", visibility: "team" }],
    next: null,
  });
});

test("a delegation keeps the chat busy until its notice is answered, and shows in each view", async () => {
  const chat = await newChat();
  expect(await post(`${chat}/messages`, { text: "Delegate" })).toEqual([
    202,
    { id: expect.any(String) },
  ]);
  expect(await server.json(chat)).toMatchObject({ busy: true });
  await reaches(chat, { status: "idle", busy: true });
  held.open();
  await reaches(chat, { busy: false, usage: { calls: 3 }, treeUsage: { inputTokens: 400 } });

  const [child] = await childrenOf(chat);
  expect(child).toMatchObject({
    label: "Survey",
    provider: "spawn",
    mode: "local",
    execution: "background",
    status: "completed",
    stopReason: "completed",
    result: { summary: "Did: Slowly survey" },
    error: null,
    usage: { inputTokens: 100, outputTokens: 10 },
  });
  const { id } = await server.json(chat);
  expect(await server.json(pathOf(child))).toMatchObject({ parentId: id, rootId: id });

  const notice = {
    role: "user",
    text: model.requests.at(-1)!.lastUser,
    userVisible: false,
    agentVisible: true,
    notes: { delivered: { childId: child.id, activationId: child.activationId } },
  };
  const before = [{ role: "user" }, { role: "assistant" }, { role: "tool" }, { text: "word." }];
  expect(await messagesOf(chat)).toMatchObject([...before, { text: "Noted." }]);
  const all = [...before, notice, { text: "Noted." }];
  expect(await messagesOf(chat, "view=all")).toMatchObject(all);
  const facts = { userVisible: false, notes: { facts: { "Person asking": '"Operator"' } } };
  expect(await messagesOf(chat, "view=agent")).toMatchObject([facts, ...all]);
});

test("messages are paged from the newest, and only that page has pending input", async () => {
  const chat = await newChat();
  for (const text of ["One", "Two"]) {
    await send(chat, { text });
    await reaches(chat, { busy: false });
  }
  await send(chat, { text: "Three", mode: "quiet" });
  const newest = await server.json(`${chat}/messages?view=&before=&limit=3`);
  expect(newest.messages.map(({ text }) => text)).toEqual(["word.", "Two", "word.", "Three"]);
  expect(newest.messages.at(-1)).toMatchObject({ pending: true, mode: "quiet" });
  expect(await server.json(`${chat}/messages?limit=1000&before=${newest.next}`)).toMatchObject({
    messages: [{ text: "One", author: { kind: "person" }, parts: [{ type: "text" }] }],
    next: null,
  });
});

test("the same id stores one message, whole, which can be withdrawn until it is read", async () => {
  const chat = await newChat();
  const message = { id: "a/b ü", text: "a\0b \ud800 🧶", mode: "quiet" };
  await Promise.all([send(chat, message), send(chat, message)]);
  expect(await messagesOf(chat)).toMatchObject([message]);
  const withdraw = (id: string) =>
    server.api(`${chat}/messages/${encodeURIComponent(id)}`, { method: "DELETE" });
  expect((await withdraw(message.id)).status).toBe(204);
  expect(await messagesOf(chat)).toEqual([]);

  await send(chat, { id: "read", text: "Hi" });
  await reaches(chat, { busy: false });
  await expectProblem(withdraw("read"), 409, /pending/);
  await expectProblem(withdraw("unknown"), 404, /no message/);
});

test("a child is started once for its key, and a message to it continues it", async () => {
  const chat = await newChat();
  const schema = { type: "object", required: ["price"] };
  const wanted = { task: "Find the price", schema, delivery: "caller", key: "k" };
  const [status, child] = await post(`${chat}/children`, wanted);
  expect([status, child]).toMatchObject([201, { label: "Find the price", result: null }]);
  await reaches(pathOf(child), { status: "completed" });
  expect(await post(`${chat}/children`, wanted)).toMatchObject([
    201,
    { id: child.id, result: { price: 3 } },
  ]);
  expect(await messagesOf(chat, "view=all")).toEqual([]);

  await send(pathOf(child), { text: "Explain" });
  await reaches(pathOf(child), { status: "completed" });
  expect(await childrenOf(chat)).toMatchObject([{ result: { summary: "Did: Explain" } }]);
});

test("stop ends a turn, a child or the tree, and resume goes on", async () => {
  const chat = await newChat();
  const start = async (execution: string) =>
    pathOf((await post(`${chat}/children`, { task: "Slowly", execution }))[1]);
  const [one] = [await start("background"), await start("background"), await start("foreground")];
  const statuses = async () => (await childrenOf(chat)).map(({ status }) => status);

  expect(await post(`${chat}/stop`)).toMatchObject([200, { status: "paused", busy: true }]);
  await expect.poll(statuses).toEqual(["running", "running", "paused"]);
  expect((await post(`${one}/stop`))[0]).toBe(200);
  await expect.poll(statuses).toEqual(["cancelled", "running", "paused"]);
  await post(`${chat}/stop`, { scope: "tree" });
  await expect.poll(statuses).toEqual(["cancelled", "cancelled", "cancelled"]);

  expect(await post(`${chat}/resume`)).toMatchObject([200, { status: "running" }]);
  await reaches(chat, { status: "idle", busy: false });
  expect(model.requests.at(-1)!.notices).toHaveLength(3);
  expect((await post(`${one}/resume`))[0]).toBe(200);
  await reaches(one, { status: "completed" });
  await reaches(chat, { busy: false });
  await expectProblem(server.api(`${one}/resume`, { body: {} }), 409, /completed/);
});

test("events begin with a snapshot, arrive before the reply ends, and end with the chat", async () => {
  const chat = await newChat();
  const early = await watch(chat);
  expect(early.headers.get("content-type")).toMatch(/^text\/event-stream/);
  expect(early.headers.get("cache-control")).toMatch(/no-cache, no-transform/);
  expect(early.headers.get("x-accel-buffering")).toBe("no");
  expect(early.headers.get("content-encoding")).toBeNull();
  await send(chat, { text: "Slowly" });
  await expect.poll(() => JSON.stringify(early.events)).toContain('"text":"First "');
  const late = await watch(chat);
  held.open();
  await expect.poll(() => JSON.stringify(late.events)).toContain("First word.");

  await server.api(chat, { method: "DELETE" });
  await Promise.all([early.ended, late.ended]);
  expect(early.events[0]).toMatchObject({ type: "snapshot", draft: null, messages: [] });
  expect(late.events[0]).toMatchObject({ type: "snapshot", draft: { text: "First " } });
  expect(late.events.at(-1).type).toBe("deleted");
  for (const { sessionId } of early.events) expect(pathOf({ id: sessionId })).toBe(chat);
});

test("every route answers 404 for an unknown id", async () => {
  const routes: [method: string, path: string, body?: object][] = [
    ["GET", ""],
    ["PATCH", "", {}],
    ["DELETE", ""],
    ["GET", "/messages"],
    ["POST", "/messages", { text: "Hi" }],
    ["DELETE", "/messages/any"],
    ["POST", "/stop"],
    ["POST", "/resume"],
    ["GET", "/children"],
    ["POST", "/children", { task: "Go" }],
    ["GET", "/events"],
  ];
  for (const [method, path, body] of routes) {
    const answer = server.api(`/api/sessions/nobody${path}`, { method, body });
    await expectProblem(answer, 404, /no session/);
  }
});

test("bad input is refused with its cause, stores nothing, and leaves the chat usable", async () => {
  const chat = await newChat();
  const longest = "x".repeat(MAX_MESSAGE_CHARS);
  const refusals: [path: string, body: object | string | undefined, cause: RegExp][] = [
    ["/api/sessions", { model: "nowhere/big" }, /nowhere\/big/],
    ["/api/sessions", { delegation: "sideways" }, /^delegation: /],
    ["/api/sessions?before=yesterday", undefined, /^before: /],
    [`${chat}/messages`, '{"text": ', /not valid JSON/],
    [`${chat}/messages`, {}, /^text: /],
    [`${chat}/messages`, { text: " \n" }, /^text: must not be empty/],
    [`${chat}/messages`, { text: `${longest}x` }, /^text: .*250,000/],
    [`${chat}/messages`, { text: "Hi", mode: "loud" }, /^mode: /],
    [`${chat}/messages`, { text: "Hi", mood: "quiet" }, /mood/],
    [`${chat}/messages`, { text: "Hi", id: "skein:notice:1" }, /^id: /],
    [`${chat}/messages?limit=1001`, undefined, /^limit: /],
    [`${chat}/messages?view=secret`, undefined, /^view: /],
    [`${chat}/messages?before=start`, undefined, /^before: /],
    [`${chat}/stop`, { scope: "world" }, /^scope: /],
    [`${chat}/children`, {}, /^task: /],
    [`${chat}/children`, { task: "Go", provider: "clone" }, /provider named "clone"/],
    [`${chat}/children`, { task: "Go", tools: ["teleport"] }, /tool named "teleport"/],
    [`${chat}/children`, { task: "Go", schema: { type: "array" } }, /schema cannot be used/],
  ];
  for (const [path, body, cause] of refusals) {
    await expectProblem(server.api(path, { body }), 400, cause);
  }
  expect([await messagesOf(chat, "view=all"), await childrenOf(chat)]).toEqual([[], []]);
  await send(chat, { text: longest });
  await reaches(chat, { status: "idle" });
  expect(await messagesOf(chat)).toMatchObject([{ text: longest }, { text: "word." }]);
});

test("a child is neither changed nor deleted by itself", async () => {
  const [, child] = await post(`${await newChat()}/children`, { task: "Go", delivery: "caller" });
  const change = server.api(pathOf(child), { method: "PATCH", body: { title: "Mine" } });
  await expectProblem(change, 409, /child/);
  await expectProblem(server.api(pathOf(child), { method: "DELETE" }), 409, /only with its chat/);
});

test("with no model connected, work is refused with 409 and nothing is stored", async () => {
  const bare = await startServer();
  const chat = pathOf(await bare.json("/api/sessions", { body: {} }));
  await expectProblem(bare.api(`${chat}/messages`, { body: { text: "Hi" } }), 409, /No model/);
  await expectProblem(bare.api(`${chat}/children`, { body: { task: "Go" } }), 409, /No model/);
  expect(await bare.json(`${chat}/messages`)).toEqual({ messages: [], next: null });
});
