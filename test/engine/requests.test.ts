import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { renderParts } from "@/lib/domain/stored-parts";
import { encodeRequest } from "@/lib/models/chat-completions/request";
import { toWireOrder } from "@/lib/models/wire-history";
import {
  FACTS,
  call,
  calls,
  delegate,
  done,
  eventually,
  inTurn,
  slowTool,
  startSkein,
  tool,
  type Request,
  type Skein,
} from "./harness";

const PLAIN = {
  endpoint: {
    name: "openai",
    protocol: "chat-completions",
    url: new URL("http://localhost"),
    apiKey: "",
  },
  images: new Map(),
  quirks: new Set<never>(),
} as const;

const schema = { type: "object", properties: { price: { type: "number" } } };

/** A body ends by closing its list of messages. All before that is what a cache can reuse. */
function expectToExtend(later: Request, earlier: Request) {
  const prefix = earlier.raw.slice(0, -"]}".length);
  expect(later.raw.slice(0, prefix.length)).toBe(prefix);
  expect(later.raw.length).toBeGreaterThan(earlier.raw.length);
}

/** A chat with tools, a notice, a stop and a crash in its past. */
async function eventfulChat() {
  const skein = await startSkein();
  const { chat, model } = skein;
  await chat.send("Go 🧶");
  await model.answer("chat", { text: "Starting.", reasoning: "Hm.", ...delegate("A") });
  await model.answer("chat", "");
  await chat.reaches({ status: "idle" });
  await model.answer("A", done("Found"));
  await model.answer("chat", calls(["list_agents", {}], ["nothing", "{broken"]));
  (await model.next("chat")).stream("Half");
  await chat.streams("Half");
  await chat.stop();
  await skein.crash();
  await chat.send("Go on");
  await model.answer("chat", "Done.");
  await chat.rests();
  return skein;
}

/** The request behind each stored reply, made from nothing but the database. */
async function rebuild({ database }: Skein, sessionId: string) {
  const stored = await database.select(
    `select role, parts, agent_visible, profile, step from messages
     left join profiles on hash = step ->> 'profile' where session_id = ? order by seq`,
    sessionId,
  );
  const rows = stored.map(([role, parts, isVisible, profile, step]: any[]) => ({
    role,
    parts: renderParts(JSON.parse(parts)),
    isVisible,
    step: JSON.parse(step),
    profile: JSON.parse(profile),
  }));
  return rows.flatMap(({ profile }, at) => {
    const messages = rows.slice(0, at).filter((row) => row.isVisible);
    return profile ? encodeRequest({ ...PLAIN, profile, messages: toWireOrder(messages) }) : [];
  });
}

test("each request extends the one before, byte for byte", async () => {
  const requests = (await eventfulChat()).model.requests("chat");
  expect(requests).toHaveLength(5);
  requests.slice(1).forEach((request, at) => expectToExtend(request, requests[at]!));
});

test("every past request can be rebuilt from stored rows, also after a change of model", async () => {
  const skein = await eventfulChat();
  const { chat, model, database } = skein;
  await skein.chats().update(OPERATOR, chat.id, { model: "openai/other" });
  await chat.send("Again");
  expect((await model.answer("chat", "Again done.")).model).toBe("other");
  await chat.rests();
  expect(await rebuild(skein, chat.id)).toEqual(model.requests("chat").map(({ raw }) => raw));
  // One for the child, and one for each of the chat's models.
  expect(await database.select("select count(*) from profiles")).toEqual([[3]]);
});

test("a spawned child starts with nothing but facts and its task", async () => {
  const { chat, model } = await startSkein({ chat: inTurn(delegate("A"), "") });
  await chat.send("The code word is heron.");
  const { messages, raw } = await model.next("A");
  expect(messages.slice(1).map(({ content }) => content)).toEqual([
    FACTS,
    expect.stringMatching(/^Task A/),
  ]);
  expect(raw).not.toContain("heron");
});

test("a fork's first request is its parent's, byte for byte, and then its task", async () => {
  const { chat, model } = await eventfulChat();
  await chat.send("Fork it");
  const parents = await model.answer("chat", delegate("F", { provider: "fork" }));
  const forks = await model.next("F");
  expectToExtend(forks, parents);
  expect(forks.messages.slice(parents.messages.length)).toMatchObject([
    { role: "user", content: expect.stringContaining("Task F.") },
  ]);
});

test("a fork of a fork shares the prefix of a parent with its own schema and tools", async () => {
  const { chat, model, crash } = await startSkein({ chat: "Hello." });
  await chat.send("Hi");
  await chat.rests();
  await chat.start("F", { provider: "fork", schema, tools: ["delegate"] });
  const parents = await model.answer("F", delegate("G", { provider: "fork" }));
  const forks = await model.next("G");
  expectToExtend(forks, parents);
  await crash();
  expect((await model.next("G")).raw).toBe(forks.raw);
});

test("a fork pins its parent's rows by reference, up to the last point with no open call", async () => {
  const slow = slowTool("slow");
  const { chat, model, database, crash } = await startSkein(
    { chat: inTurn(calls(["list_agents", {}], ["slow", {}]), "Later words.") },
    { tools: [slow.tool] },
  );
  await chat.send("Early words.");
  await eventually(() => chat.texts()).toContain("[]");
  const fork = await chat.start("F", { provider: "fork" });
  const first = await model.next("F");
  expect(first.messages.map(({ role }) => role)).toEqual(["system", "user", "user", "user"]);

  slow.open();
  await chat.reaches({ status: "idle" });
  await crash();
  expect((await model.next("F")).raw).toBe(first.raw);
  expect(await fork.texts()).toEqual(["Task F."]);
  expect((await fork.texts("agent"))[1]).toBe("Early words.");
  const copies = "select count(*) from messages where instr(parts, 'Early words')";
  expect(await database.select(copies)).toEqual([[1]]);
});

test("a fork's result is its own, never one that it inherited", async () => {
  const { chat } = await startSkein({ A: { text: "Words of A", ...done("Of A") }, F: "" });
  const child = await chat.start("A");
  await child.reaches({ status: "completed" });
  const fork = await child.start("F", { provider: "fork" });
  await fork.reaches({ status: "failed", result: null, tail: "" });
});

test("a child takes its parent's model and tools unless it is given its own", async () => {
  const { chat, model } = await startSkein({}, { chat: { model: "openai/large" } });
  await chat.start("A", { tools: ["delegate", "list_agents"] });
  const a = await model.answer("A", delegate("B"));
  await model.answer("A", delegate("C", { model: "openai/small", tools: ["list_agents"] }));
  for (const request of [a, await model.next("B")]) {
    expect(request).toMatchObject({
      model: "large",
      system: expect.stringContaining("`more_tools`: delegate, list_agents, read_output."),
    });
  }
  expect(await model.next("C")).toMatchObject({
    model: "small",
    system: expect.stringContaining("`more_tools`: list_agents, read_output."),
  });
  expect(await (await chat.child("A")).children()).toMatchObject([
    { model: "openai/large" },
    { model: "openai/small" },
  ]);
});

test("an agent cannot run a tool outside its own list", async () => {
  const { chat, model } = await startSkein(
    {},
    { tools: [tool("read", async () => "The contents")] },
  );
  await chat.start("Lead", { tools: ["delegate"] });
  await model.answer("Lead", call("read"));
  const refused = await model.next("Lead");
  expect(refused.toolAnswers).toEqual([expect.stringMatching(/no tool named "read"/)]);
});
