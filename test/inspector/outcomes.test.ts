import { expect, test } from "vitest";
import type { BulkAction } from "@/lib/domain/bulk-actions";
import { OPERATOR } from "@/lib/domain/principal";
import type { Reader } from "@/lib/domain/shares";
import {
  BROKEN,
  call,
  delegate,
  done,
  expectEdgeLimits,
  inTurn,
  startSkein,
  type Skein,
} from "../engine/harness";
import { linkTo } from "../engine/harness/team";
import { startExternal } from "../external/support";
import { answerIn, runs, startWithWorkflows } from "../workflows/support";

type Chatting = Pick<Skein, "engine" | "chat">;

const receiptsOf = async ({ engine, chat }: Chatting, reader: Reader = OPERATOR) =>
  (await engine().outcomes.receipts(reader, chat.id)).receipts;
const resultsOf = async ({ engine, chat }: Chatting, reader: Reader = OPERATOR) =>
  (await engine().outcomes.results(reader, chat.id)).results;
const strike = ({ engine, chat }: Chatting, stroke: BulkAction, activationIds?: string[]) =>
  engine().outcomes.applyBulkAction(OPERATOR, chat.id, stroke, activationIds);

test("a receipt is read by the first step that began after its delivery, and never through a link frozen before", async () => {
  const skein = await startSkein({ A: done("Found."), B: done("Too.") });
  const { chat, model } = skein;
  await chat.send("Think.");
  const inFlight = await model.next("chat");
  const child = await chat.start("A");
  await child.reaches({ status: "completed" });
  const [waiting] = await receiptsOf(skein);
  expect(waiting).toMatchObject({ childId: child.id, resultSeq: 3, noticeSeq: null, readAt: null });
  const frozen = await linkTo(skein, { live: false });

  inFlight.reply("Thought.");
  expect((await model.answer("chat", "Read it.")).notices).toHaveLength(1);
  await chat.rests();
  await (await chat.start("B", { delivery: "caller" })).rests();
  await skein.restart();

  const [[deliveredAt]] = (await skein.database.select(
    "select accepted_at from inbox where id like 'skein:notice:%'",
  )) as any;
  const [[readAt]] = (await skein.database.select(
    "select step ->> '$.startedAt' from messages where parts like '%Read it.%'",
  )) as any;
  expect(await receiptsOf(skein)).toMatchObject([
    { ...waiting, deliveredAt, noticeSeq: 4, readAt, readSeq: 5 },
    { delivery: "caller", deliveredAt: null, readAt: null },
  ]);
  expect(await receiptsOf(skein, frozen)).toEqual([waiting]);
});

test("a child's row keeps its conforming result through later runs, and a link sees no more than its cards", async () => {
  const properties = { price: { type: "number" }, unused: {}, name: { type: "string" } };
  const result = { name: "Acme", price: 3 };
  const skein = await startSkein({
    chat: "Noted.",
    A: inTurn(call("final_output", result), done("Only words."), BROKEN, undefined),
    B: inTurn(done("First."), done("Second.")),
    C: BROKEN,
  });
  const a = await skein.chat.start("A", { schema: { type: "object", properties } });
  await a.rests();
  const b = await a.start("B");
  await b.rests();
  await skein.chat.start("C");
  for (const child of [b, a, a]) {
    await child.send("Again.");
    await child.rests();
  }
  await a.send("And again.");
  await skein.restart();

  expect(await resultsOf(skein)).toEqual([
    { childId: a.id, activationNumber: 1, fields: ["price", "unused", "name"], result },
    { childId: b.id, activationNumber: 2, fields: ["summary"], result: { summary: "Second." } },
  ]);
  const cardsOnly = await linkTo(skein, { childTranscripts: false, live: false });
  expect(await resultsOf(skein, cardsOnly)).toEqual([
    { childId: a.id, activationNumber: 1, fields: ["price", "name"], result },
  ]);
  expect((await receiptsOf(skein, cardsOnly)).map(({ childId }) => childId)).not.toContain(b.id);
  expectEdgeLimits(skein);
});

test("one action retries the failed at every depth, a workflow's and those beneath a stop too, and a repeat retries none", async () => {
  const skein = await startWithWorkflows({
    chat: runs('return parallel([() => ask("Scripted")]);'),
    "*": BROKEN,
    Stopped: (request) =>
      request.notices.length > 0 && request.raw.includes("has retried") ? BROKEN : undefined,
  });
  const { chat } = skein;
  await chat.send("Go.");
  await answerIn(chat);
  const top = await chat.start("Top");
  await top.rests();
  const stopped = await chat.start("Stopped");
  const [nested, beneath] = [await top.start("Nested"), await stopped.start("Beneath")];
  await beneath.rests();
  await stopped.stop();
  await chat.rests();
  const seen = (await chat.snapshot()).cards.map(({ activationId }) => activationId);

  const changed = [(await chat.child("Scripted")).id, top.id, nested.id, beneath.id];
  const left: never[] = [];
  const twins = [strike(skein, "retry-failed"), strike(skein, "retry-failed")];
  expect(await Promise.all(twins)).toEqual([
    { changed, left },
    { changed: [], left },
  ]);
  await nested.reaches({ status: "failed", activationNumber: 2 });
  await chat.rests();
  expect(await strike(skein, "retry-failed", seen)).toEqual({ changed: [], left });
});

test("one stroke cancels the queued, external ones too, but not a parent that queues to hear from its children", async () => {
  const agents = { outside: { type: "acp", command: "no-such-program", trusted: true } };
  const skein = await startExternal(agents, { maxRunning: 1 });
  const { chat, model } = skein;
  const broken = await (await skein.start("Go.")).ends();
  const parent = await chat.start("Parent");
  await model.answer("Parent", delegate("Running"));
  await model.answer("Parent", "Waiting.");
  await model.next("Running");
  const queued = [await parent.start("Nested"), await skein.start("Go."), await chat.start("Last")];

  const changed = queued.map(({ id }) => id);
  expect(await strike(skein, "cancel-queued")).toEqual({ changed, left: [] });
  await parent.reaches({ status: "queued" });
  expect(await strike(skein, "cancel-queued")).toEqual({
    changed: [],
    left: [{ id: parent.id, why: "has-children" }],
  });
  expect(await parent.statuses()).toEqual(["running", "cancelled"]);
  expect(await strike(skein, "retry-failed")).toEqual({
    changed: [],
    left: [{ id: broken.id, why: "external" }],
  });
});
