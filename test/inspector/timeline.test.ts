import { expect, test } from "vitest";
import { EMPTY_TRACKS, mergeTimelineUpdate, type Tracks } from "@/lib/client/timeline/tracks";
import { OPERATOR } from "@/lib/domain/principal";
import type { Reader } from "@/lib/domain/shares";
import {
  BROKEN,
  call,
  delegateAll,
  done,
  eventually,
  expectEdgeLimits,
  hurried,
  startSkein,
  type Skein,
} from "../engine/harness";
import { linkTo } from "../engine/harness/team";

const BUSY = { status: 503, body: { error: { message: "The model is busy" } } };

/** Follows the timeline as the page does, and checks each time that a fresh one is the same. */
function follow(skein: Skein, reader: Reader = OPERATOR) {
  let tracks: Tracks = EMPTY_TRACKS;
  const read = (since?: number) => skein.engine().timelines.read(reader, skein.chat.id, since);
  async function look() {
    await eventually(async () => {
      tracks = mergeTimelineUpdate(tracks, await read(tracks.at));
      expect(tracks.byId).toEqual(mergeTimelineUpdate(EMPTY_TRACKS, await read()).byId);
    }).toBeUndefined();
    return tracks.byId;
  }
  /** Without stretches that can be too short for the clock. An open span ends in an ellipsis. */
  const kinds = async (id: string) =>
    (await look())
      .get(id)!
      .spans.filter(({ kind, to }) => to === null || !["queued", "tools", "held"].includes(kind))
      .map(({ kind, to }) => (to === null ? `${kind}…` : kind));
  return { look, kinds, news: () => read(tracks.at + 1) };
}

test("a timeline follows queues, retries, people and a crash, and joins each ending to its reader", async () => {
  const skein = await startSkein({}, { limits: { maxRunning: 1 }, clock: hurried });
  const { chat, model } = skein;
  const { look, kinds, news } = follow(skein);
  await chat.send("Go.");
  await model.answer("chat", delegateAll(["First", "Second"]));
  await model.answer("chat", "Waiting.");
  const [first, second] = [await chat.child("First"), await chat.child("Second")];

  await model.answer("First", BUSY);
  const retried = await model.next("First");
  await eventually(() => kinds(first.id)).toEqual(["failed", "model…"]);
  expect(await kinds(second.id)).toEqual(["queued…"]);
  expect((await news()).lanes.map(({ id }) => id)).toEqual([chat.id, first.id]);

  retried.reply(call("ask_user", { question: "Which?" }));
  await model.next("Second");
  expect(await kinds(first.id)).toEqual(["failed", "model", "person…"]);
  const frozen = follow(skein, await linkTo(skein, { live: false }));
  const whenFrozen = await frozen.look();

  await skein.crash();
  const again = await model.next("Second");
  expect(await kinds(second.id)).toEqual(["unknown", "model…"]);
  expect(await kinds(first.id)).toEqual(["failed", "model", "person…"]);
  again.reply(BROKEN);
  await model.answer("chat", "One failed.");
  await first.send("The blue one.");
  await model.answer("First", done("Blue."));
  await model.answer("chat", "One is done.");
  await chat.rests();
  await second.resume();
  await model.answer("Second", done("Now it works."));
  await model.answer("chat", "Both are done.");
  await chat.rests();

  expect(await kinds(first.id)).toEqual(["failed", "model", "person", "model"]);
  expect(await kinds(second.id)).toEqual(["unknown", "failed", "model"]);
  const tracks = await look();
  const { spans } = tracks.get(first.id)!;
  expect(spans.find(({ kind }) => kind === "failed")!.error).toMatch(/The model is busy/);
  expect(spans.map(({ kind }) => kind).join()).toContain("failed,held,model");
  for (const track of tracks.values()) {
    const times = track.spans.flatMap(({ from, to }) => [from, to!]);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
  }
  const { receipts } = await skein.engine().outcomes.receipts(OPERATOR, chat.id);
  expect(receipts).toHaveLength(3);
  for (const { activationId, readSeq } of receipts) {
    expect(tracks.get(chat.id)!.noticeReaders.get(activationId)!.step!.seq).toBe(readSeq);
  }

  expect(await frozen.look()).toEqual(whenFrozen);
  expect(JSON.stringify([...whenFrozen.values()])).not.toContain("busy");
  const cardsOnly = follow(skein, await linkTo(skein, { childTranscripts: false }));
  expect((await cardsOnly.kinds(first.id)).slice(0, 3)).toEqual(["working", "person", "working"]);
  expectEdgeLimits(skein);
});

test("children that meet no delay write nothing for the timeline", async () => {
  const skein = await startSkein(
    {
      chat: ({ called }) => (called.length > 0 ? "Noted." : delegateAll(["A", "B", "C"])),
      "*": done("Done."),
    },
    { limits: { maxRunning: 2 } },
  );
  await skein.chat.send("Go.");
  await eventually(skein.chat.statuses).toEqual(["completed", "completed", "completed"]);
  await skein.chat.rests();
  expect(skein.database.batches.flat().filter(({ sql }) => sql.includes("moments"))).toEqual([]);
});

test("a wait for a group shows in the timeline and in an export, also through a link", async () => {
  const skein = await startSkein();
  const { chat, model, engine } = skein;
  await chat.send("Go.");
  await model.answer("chat", delegateAll(["A", "B", "C", "D", "E"]));
  await model.answer("chat", "Waiting.");
  await chat.reaches({ status: "idle" });
  await model.answer("A", done("First."));
  await chat.reaches({ deferral: expect.any(Object) });
  const link = await linkTo(skein);
  for (const reader of [OPERATOR, link]) {
    expect(await follow(skein, reader).kinds(chat.id)).toEqual(["model", "model", "deferred…"]);
    const { pieces } = await engine().exports.open(async () => reader, chat.id, "markdown");
    expect((await pieces.next()).value).toMatch(/results wait for their group since .* UTC, due/);
  }
  await engine().sessions.wake(OPERATOR, chat.id);
  await model.next("chat");
  expect((await follow(skein).kinds(chat.id)).slice(2)).toEqual(["deferred", "model…"]);
});

const NO_CREDIT = { status: 402, body: { error: { message: "No credit" } } };

test.each([
  ["a budget", { budgetCalls: 1 }, call("list_agents")],
  ["a cap", { dailyTokens: 1 }, call("list_agents")],
  ["an outage", {}, NO_CREDIT],
])("a child in the queue shows as paused by %s only until that lifts", async (_, limits, reply) => {
  const skein = await startSkein({}, { limits: { ...limits, maxRunning: 1 } });
  const { chat, model, engine } = skein;
  const { kinds } = follow(skein);
  const [first, last] = [await chat.start("First"), await chat.start("Last")];
  await model.answer("First", reply);
  await first.reaches({ status: "paused" });
  await eventually(() => engine().inUse().slots).toBe(0);
  expect(await kinds(last.id)).toEqual(["paused…"]);

  await engine().spendingCaps.setForPerson(OPERATOR, OPERATOR.id, { tokens: 1e9 });
  await chat.resume();
  await model.next("First");
  expect((await kinds(last.id)).at(-1)).toBe("queued…");
});
