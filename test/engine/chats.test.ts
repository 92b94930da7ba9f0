import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import type { ChatUpdate } from "@/lib/domain/requests";
import {
  call,
  connector,
  delegate,
  done,
  eventsOf,
  inTurn,
  labels,
  problem,
  startSkein,
} from "./harness";

test("more chats than the cache holds lose nothing, and one at work or watched stays live", async () => {
  const { chat, model, newChat, database } = await startSkein({ chat: "Noted.", Old: done("Old") });
  await chat.start("Old");
  await chat.rests();
  const before = [await chat.children(), await chat.messages("all")];
  const [working, watched] = [await newChat(), await newChat()];
  await working.start("A");
  const events = eventsOf(await watched.watch());
  await events.next();

  const crowd = await Promise.all(labels(50).map(() => newChat()));
  await Promise.all(crowd.map((one) => one.send(`For ${one.id}`)));
  for (const one of crowd) await one.rests();
  for (const one of crowd) expect(await one.texts()).toEqual([`For ${one.id}`, "Noted."]);

  database.reads.length = 0;
  expect(await chat.children()).toEqual(before[0]);
  expect(database.reads, "it was loaded again").not.toEqual([]);
  expect(await chat.messages("all")).toEqual(before[1]);
  await model.answer("A", done("Found"));
  await working.rests();
  expect(await working.notices()).toHaveLength(1);
  await watched.send("Seen", "quiet");
  expect((await events.next()).value).toMatchObject({ pendingAdded: [{ text: "Seen" }] });
});

test("deleting a chat in mid-run ends its work, frees all it held and leaves no row", async () => {
  const link = connector();
  const { chat, model, database, engine, chats, newChat, crash } = await startSkein(
    { A: inTurn(call("connect"), delegate("B"), "") },
    { tools: [link.tool], limits: { maxRunningTotal: 1 } },
  );
  const child = await chat.start("A");
  await chat.send("Go");
  const inFlight = await Promise.all([model.next("chat"), model.next("B")]);
  await chat.start("Queued");
  for (const speaking of inFlight) speaking.stream("Half");
  await chat.streams("Half");
  await chat.send("Pending", "queue");
  const other = await newChat();
  const survivor = await other.start("Other", { delivery: "caller" });

  await chats().remove(OPERATOR, chat.id);
  await Promise.all(inFlight.map(({ closed }) => closed));
  await model.answer("Other", done("Found"));
  await survivor.reaches({ status: "completed" });
  expect([engine().inUse(), link.counts.closed]).toEqual([{ slots: 0, runtimes: 0 }, 1]);
  expect(model.requests("Queued")).toEqual([]);

  await chats().remove(OPERATOR, other.id);
  await expect(child.state()).rejects.toMatchObject({ status: 404 });
  await crash();
  for (const table of ["sessions", "catalog", "activations", "messages", "inbox", "profiles"]) {
    expect(await database.select(`select * from ${table}`), table).toEqual([]);
  }
});

test("writes that race with a deletion leave no row either", async () => {
  const { chat, database, chats } = await startSkein();
  const writes = () => [chat.send("Go"), chat.start("A"), chat.stop(), chat.resume()];
  const race = [...writes(), chats().remove(OPERATOR, chat.id), ...writes()];
  for (const outcome of await Promise.allSettled(race)) {
    if (outcome.status === "rejected") expect(outcome.reason).toMatchObject({ status: 404 });
  }
  const rows = "select id from sessions union select id from inbox union select id from messages";
  expect(await database.select(rows)).toEqual([]);
});

test("a chat that has been answered keeps its model until someone chooses another for it", async () => {
  const { chat, chats, model, models, newChat, sessions } = await startSkein(
    { chat: "Noted." },
    { environment: { SKEIN_MODEL: "" } },
  );
  const { OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: apiKey } = model.connect();
  const connect = (name: string) => models().save(OPERATOR, name, { baseUrl, apiKey, model: name });
  const modelAnswering = async (one: typeof chat) => {
    await one.send("Hello");
    await one.rests();
    return model.requests("chat").at(-1)!.model;
  };
  await connect("first");
  expect(await modelAnswering(chat)).toBe("first");
  await connect("second");
  await models().setDefaults(OPERATOR, { defaultModel: "second/second" });
  expect(await modelAnswering(chat)).toBe("first");
  expect(await modelAnswering(await newChat())).toBe("second");

  await models().remove(OPERATOR, "first");
  await chat.send("Still there?");
  await expect
    .poll(async () => JSON.stringify(await sessions().get(OPERATOR, chat.id)))
    .toContain("Choose another model");
  expect(model.requests("chat")).toHaveLength(3);
  await chats().update(OPERATOR, chat.id, { model: "second/second" });
  expect(await modelAnswering(chat)).toBe("second");
});

test("a change to a chat's title or readers is refused if what it expects has changed", async () => {
  const { chat, chats } = await startSkein({}, { chat: { title: "Plan" } });
  const update = (changes: ChatUpdate) => chats().update(OPERATOR, chat.id, changes);
  await update({ title: "Ours", expected: { title: "Plan" } });
  await expect(update({ title: "Mine", expected: { title: "Plan" } })).rejects.toMatchObject(
    problem(409, /renamed to “Ours”/),
  );
  for (const expected of [{ visibility: "team" as const }, { memberIds: ["removed"] }]) {
    await expect(update({ visibility: "team", expected })).rejects.toMatchObject(
      problem(409, /Who can see this chat has changed/),
    );
  }
  expect(await update({ expected: { visibility: "private", memberIds: [] } })).toMatchObject({
    title: "Ours",
    visibility: "private",
  });
});
