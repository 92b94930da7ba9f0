import { expect, test } from "vitest";
import { MAX_LINKS_PER_CHAT, MAX_STREAMS_PER_READER } from "@/lib/domain/limits";
import { OPERATOR } from "@/lib/domain/principal";
import type { LinkHolder } from "@/lib/domain/shares";
import { StreamRegistry } from "@/lib/live/stream-registry";
import { nodeClock } from "@/lib/platform/node/clock";
import { Problem } from "@/lib/util/problem";
import {
  call,
  done,
  eventually,
  expectEdgeLimits,
  inTurn,
  listenTo,
  problem,
  startSkein,
} from "./harness";
import { linkTo } from "./harness/team";

test("viewers of links that show the same share each event's bytes, and no others do", async () => {
  const skein = await startSkein({ chat: "Hello." });
  const { chat } = skein;
  const readers = [
    await linkTo(skein),
    await linkTo(skein),
    await linkTo(skein, { detail: "full" }),
    OPERATOR,
  ];
  const streams = await Promise.all(
    readers.map(async (reader) => (await skein.sessions().watch(reader, chat.id)).getReader()),
  );
  await Promise.all(streams.map((stream) => stream.read()));

  await chat.send("Hi", "quiet");

  const updates = await Promise.all(streams.map(async (stream) => (await stream.read()).value));
  expect(updates.map((bytes) => bytes === updates[0])).toEqual([true, true, false, false]);
  await Promise.all(streams.map((stream) => stream.cancel()));
});

test("a link shows the result of each of a child's runs, and not the attempt that was refused", async () => {
  const refused = { calls: [["final_output", { wrong: "Secret" }]] as [string, unknown][] };
  const skein = await startSkein({
    chat: "Noted.",
    A: inTurn(refused, done("First"), done("Second")),
  });
  const child = await skein.chat.start("A");
  await child.rests();
  await child.send("Again");
  await child.reaches({ result: { summary: "Second" } });

  for (const live of [true, false]) {
    const link = await linkTo(skein, { live }, child.id);
    const { messages } = await skein.sessions().snapshot(link, child.id);
    const shown = messages.flatMap(({ parts }) =>
      parts.flatMap((part) => (part.type === "tool-call" ? part.arguments : [])),
    );
    expect(shown).toEqual(["", '{"summary":"First"}', '{"summary":"Second"}']);
  }
});

test("watching a frozen link leaves the real chat alone, and deleting the chat takes the copy too", async () => {
  const skein = await startSkein({ chat: "Noted.", "*": done("Done") });
  const { chat, database } = skein;
  await (await chat.start("A")).rests();
  const frozen = listenTo(
    await skein.sessions().watch(await linkTo(skein, { live: false }), chat.id),
  );
  await (await chat.start("B")).rests();
  await eventually(() => frozen.events).toMatchObject([
    { type: "snapshot", cards: [{ label: "A" }] },
  ]);
  await frozen.leave();
  expect(await chat.statuses()).toEqual(["completed", "completed"]);

  const stored = async () =>
    (await database.execute("select id from shares union all select share_id from frozen_rows"))[0];
  expect(await stored()).not.toHaveLength(0);
  await skein.chats().remove(OPERATOR, chat.id);
  expect(await stored()).toHaveLength(0);
  expectEdgeLimits(skein);
});

test("a chat's links are limited", async () => {
  const skein = await startSkein();
  for (let made = 0; made < MAX_LINKS_PER_CHAT; made++) await linkTo(skein);
  await expect(linkTo(skein)).rejects.toMatchObject(problem(409, /100 links/));
});

test("a right lost while a stream was being opened ends it before its first byte", async () => {
  let isCancelled = false;
  const events = new ReadableStream({ cancel: () => void (isCancelled = true) });
  const check = () => Promise.reject(new Problem(404, "Gone."));

  await expect(new StreamRegistry(nodeClock).guard(events, { check })).rejects.toThrow("Gone.");

  expect(isCancelled).toBe(true);
});

test("a link's viewers are limited, and one who leaves makes room", async () => {
  const streams = new StreamRegistry(nodeClock);
  const open = (readerId: string) =>
    streams.guard(new ReadableStream(), { readerId, check: async () => {} });
  const [first] = await Promise.all(
    Array.from({ length: MAX_STREAMS_PER_READER }, () => open("one")),
  );

  await expect(open("one")).rejects.toMatchObject(problem(429, /500 viewers/));
  await expect(open("other")).resolves.toBeDefined();
  await first!.cancel();
  await expect(open("one")).resolves.toBeDefined();
});

test.for([true, false])(
  "without children's transcripts a link shows their cards and results, and no more (live: %s)",
  async (live) => {
    const skein = await startSkein({
      chat: "Noted.",
      A: { text: "Hidden words", ...done("Shown result") },
      B: done("Hidden result"),
    });
    const { chat } = skein;
    const terms = { childTranscripts: false, live };
    const watch = async (link: LinkHolder) => listenTo(await skein.sessions().watch(link, chat.id));
    // A link that shows more must not share its events with this one.
    const whole = await watch(await linkTo(skein));
    const early = await watch(await linkTo(skein, terms));
    const child = await chat.start("A");
    await child.rests();
    const grandchild = await child.start("B", { delivery: "caller" });
    await grandchild.rests();
    await eventually(() => JSON.stringify(whole.events)).toMatch(/Hidden words.*Hidden result/);

    const link = await linkTo(skein, terms);
    const snapshot = await skein.sessions().snapshot(link, chat.id);
    const { children } = await skein.sessions().children(link, chat.id);
    expect(children).toMatchObject([{ label: "A", result: { summary: "Shown result" } }]);
    expect(JSON.stringify([early.events, snapshot, children])).not.toContain("Hidden");
    for (const { id } of [child, grandchild]) {
      await expect(skein.sessions().get(link, id)).rejects.toMatchObject({ status: 404 });
    }
  },
);

test("a link shows no part of a child's error, wherever a page of agent_result begins", async () => {
  const broken = { status: 400, body: { error: { message: 'SECRET "and" SECRET' } } };
  const skein = await startSkein({ A: broken });
  const { chat, model } = skein;
  const { id } = await chat.start("A");
  await model.answer("chat", call("agent_result", { id }));
  const asked = await model.next("chat");
  const whole = (await chat.texts()).at(-1)!;
  asked.reply(call("agent_result", { id, offset: whole.indexOf("SECRET") }));
  await model.answer("chat", call("agent_result", { id, offset: whole.indexOf(',"result"') }));
  await model.answer("chat", "Noted.");
  await chat.rests();

  const link = await linkTo(skein, { detail: "full" });
  const { messages } = await skein.sessions().snapshot(link, chat.id);
  const rest = ',"result":null,"finalText":""}';
  expect(messages.filter(({ role }) => role === "tool").map(({ text }) => text)).toEqual([
    `{"id":"${id}","status":"failed","stopReason":"error","error":null${rest}`,
    `null${rest}`,
    rest,
  ]);
  expect(JSON.stringify(messages)).not.toContain("SECRET");
  expect(JSON.stringify(await chat.messages("agent"))).not.toContain("textWithoutError");
});
