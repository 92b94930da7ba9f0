import { expect, test } from "vitest";
import type { LiveEvent, SnapshotEvent, UpdateEvent } from "@/lib/domain/events";
import { OPERATOR } from "@/lib/domain/principal";
import { MAX_BACKLOG_BYTES } from "@/lib/live/viewer";
import {
  delegate,
  delegateAll,
  done,
  eventsOf,
  eventually,
  hurried,
  inTurn,
  labels,
  startSkein,
  type TestSession,
} from "./harness";

/** Applies an update as the wire types describe it, and forgives no gap or repeat. */
function applied(view: SnapshotEvent, update: UpdateEvent): SnapshotEvent {
  const { delta, draft = view.draft } = update;
  const cards = new Map([...view.cards, ...(update.cards ?? [])].map((card) => [card.id, card]));
  for (const change of update.progress ?? []) {
    cards.set(change.id, { ...cards.get(change.id)!, ...change });
  }
  return {
    ...view,
    session: update.session ?? view.session,
    ancestors: update.ancestors ?? view.ancestors,
    messages: [...view.messages, ...(update.messages ?? [])],
    pending: view.pending
      .filter(({ id }) => !update.pendingRemoved?.includes(id))
      .concat(update.pendingAdded ?? []),
    draft: delta
      ? { ...delta, text: draft!.text + delta.text, reasoning: draft!.reasoning + delta.reasoning }
      : draft,
    cards: [...cards.values()],
  };
}

async function watch(session: TestSession) {
  const events: LiveEvent[] = [];
  const stream = eventsOf(await session.watch());
  const ended = (async () => {
    for await (const event of stream) events.push(event);
  })();
  const view = () =>
    events.filter((event) => event.type === "update").reduce(applied, events[0] as SnapshotEvent);
  return {
    events,
    ended,
    view,
    /** Waits until it shows what a viewer who joined now would see. */
    async catchesUp() {
      const { now: _, ...fresh } = await session.snapshot();
      await eventually(view).toMatchObject(fresh);
    },
  };
}

test("a viewer who joins in mid-stream gets the text so far, and then only the rest", async () => {
  const { chat, model } = await startSkein();
  await chat.send("Go");
  const speaking = await model.next("chat");
  speaking.stream("One ");
  await chat.streams("One ");
  const { events, view } = await watch(chat);
  speaking.stream("two ");
  await eventually(view).toMatchObject({ draft: { text: "One two " } });
  expect(events).toMatchObject([
    { type: "snapshot", sessionId: chat.id, draft: { text: "One " } },
    { type: "update", sessionId: chat.id, delta: { text: "two " } },
  ]);
  speaking.reply("three");
  await eventually(view).toMatchObject({
    draft: null,
    messages: [{ text: "Go" }, { text: "One two three" }],
  });
});

test("viewers who join between any two writes end with the same view, with no gap or repeat", async () => {
  const { chat, database } = await startSkein({
    chat: inTurn([{ reasoning: "Hm." }, "On ", "it.", delegateAll(labels(4))], ["No", "ted."]),
    C0: ({ called, notices }) => (!called.length ? delegate("D") : notices.length ? done("c") : ""),
    "*": ["Wor", "king", done("Found")],
  });
  const joining = [watch(chat)];
  database.onWrite = (run) => run().finally(() => joining.push(watch(chat)));
  await Promise.all([chat.send("Go"), chat.send("Later", "queue")]);
  await chat.rests();
  database.onWrite = (run) => run();
  expect(joining.length).toBeGreaterThan(10);
  for (const viewer of await Promise.all(joining)) await viewer.catchesUp();
});

test("a viewer follows pending input, a pause, a retry and a new title", async () => {
  const { chat, model, chats, sessions } = await startSkein({}, { clock: hurried });
  const viewer = await watch(chat);
  const child = await chat.start("A", { execution: "foreground" });
  await chat.send("Go");
  const failing = await model.next("chat");
  failing.stream("Lost words");
  await eventually(viewer.view).toMatchObject({ draft: { text: "Lost words" } });
  failing.reply({ cut: true });
  (await model.next("chat")).stream("New words, and more");
  await eventually(viewer.view).toMatchObject({ draft: { text: "New words, and more" } });

  const { id } = await chat.send("Never mind", "queue");
  await eventually(viewer.view).toMatchObject({ pending: [{ id }] });
  await sessions().withdraw(OPERATOR, chat.id, id);
  await chats().update(OPERATOR, chat.id, { title: "Plans" });
  await chat.stop();
  await child.reaches({ workingSince: null });
  await eventually(viewer.view).toMatchObject({
    session: { title: "Plans", status: "paused" },
    pending: [],
    draft: null,
    cards: [{ status: "paused", workingSince: null }],
  });
});

test("a child's viewer follows the title of its chat", async () => {
  const { chat, chats } = await startSkein();
  const viewer = await watch(await chat.start("A"));
  await chats().update(OPERATOR, chat.id, { title: "Plans" });
  await eventually(viewer.view).toMatchObject({ ancestors: [{ id: chat.id, title: "Plans" }] });
});

test("the open session streams in full, and the rest of its tree as cards", async () => {
  const { chat, model } = await startSkein();
  const [child, sibling] = [await chat.start("A"), await chat.start("Sibling")];
  const grandchild = await child.start("B");
  const [above, inside] = [await watch(chat), await watch(grandchild)];
  const text = `The opening. ${"More. ".repeat(500)}The end.`;
  (await model.next("B")).stream(text);
  await eventually(inside.view).toMatchObject({ draft: { text } });
  await eventually(above.view).toMatchObject({
    cards: [{}, {}, { id: grandchild.id, tail: expect.stringMatching(/The end\.$/) }],
  });
  expect(JSON.stringify(above.events)).not.toContain("The opening.");
  expect(JSON.stringify(inside.events)).not.toContain(sibling.id);
  expect(inside.view().ancestors.map(({ id }) => id)).toEqual([chat.id, child.id]);
});

test("deltas are coalesced, and serialised once for all viewers", async () => {
  const { chat, model } = await startSkein();
  await chat.send("Go");
  const speaking = await model.next("chat");
  const viewer = await watch(chat);
  const readers = [(await chat.watch()).getReader(), (await chat.watch()).getReader()];
  for (const reader of readers) await reader.read();
  for (let count = 0; count < 1_000; count++) speaking.stream("a");
  const [one, other] = await Promise.all(readers.map((reader) => reader.read()));
  expect(one!.value).toBe(other!.value);
  await eventually(viewer.view).toMatchObject({ draft: { text: "a".repeat(1_000) } });
  expect(viewer.events.length).toBeLessThan(100);
});

test("a viewer who falls behind is cut off, and nobody else notices", async () => {
  const { chat } = await startSkein();
  const [stalled, keen] = [await chat.watch(), await watch(chat)];
  const text = "x".repeat(MAX_BACKLOG_BYTES / 20);
  for (let sent = 1; sent <= 14; sent++) {
    await chat.send(text, "quiet");
    await eventually(() => keen.view().pending.length).toBe(sent);
  }
  const { byteLength } = await new Response(stalled).arrayBuffer();
  expect(byteLength).toBeLessThan(MAX_BACKLOG_BYTES * 1.2);
  expect((await chat.snapshot()).pending).toHaveLength(14);
});

test("viewers who come and go start and stop nothing", async () => {
  const { chat, model, database } = await startSkein();
  const child = await chat.start("A");
  const working = await model.next("A");
  database.batches.length = 0;
  for (const session of [chat, child]) await (await session.watch()).cancel();
  working.stream("Still here");
  await child.streams("Still here");
  expect(database.batches).toEqual([]);
});

test("a silent stream gets heartbeats", async () => {
  const { chat } = await startSkein({}, { clock: hurried });
  const reader = (await chat.watch()).getReader();
  const read = async () => new TextDecoder().decode((await reader.read()).value);
  const beat = `data: {"type":"heartbeat","sessionId":"${chat.id}"}\n\n`;
  const [, ...afterSnapshot] = [await read(), await read(), await read()];
  expect(afterSnapshot).toEqual([beat, beat]);
});

test("a shutdown ends every stream, and so does deleting the chat, which says so", async () => {
  const { chat, restart, chats } = await startSkein();
  const child = await chat.start("A");
  const before = await watch(chat);
  await restart();
  await before.ended;
  const viewers = [await watch(chat), await watch(child)];
  await chats().remove(OPERATOR, chat.id);
  for (const { ended, events } of viewers) {
    await ended;
    expect(events.at(-1)!.type).toBe("deleted");
  }
});

test("a crowd shares its snapshots, and each of them misses nothing", async () => {
  const { chat } = await startSkein({ chat: () => "Hello." });
  const streams = await Promise.all(Array.from({ length: 20 }, () => chat.watch()));
  const firstFrames = await Promise.all(streams.map((stream) => stream.getReader().read()));
  expect(new Set(firstFrames.map(({ value }) => value)).size).toBe(2);

  const [viewers] = await Promise.all([
    Promise.all(Array.from({ length: 5 }, () => watch(chat))),
    chat.send("Go"),
  ]);
  for (const viewer of viewers) await viewer.catchesUp();
});
