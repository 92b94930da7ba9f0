import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  initialSessionState,
  reduceSession,
  type SessionChange,
} from "@/lib/client/live/session-state";
import { card, chat, message, snapshot, update } from "./samples";

const after = (...changes: SessionChange[]) =>
  changes.reduce(reduceSession, initialSessionState(chat));
const delta = (text: string) => update({ delta: { text, reasoning: "", activity: "Writing" } });
const range = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, at) => message(from + at));
const page = (from: number, to: number) => ({
  messages: range(from, to),
  next: from > 1 ? String(from) : null,
});

describe("the draft", () => {
  test("goes on from the text in the snapshot", () => {
    const draft = { text: "Half", reasoning: "Hm", activity: "Thinking" };
    expect(after(snapshot({ draft }), delta(" and"), delta(" the rest")).draft).toEqual({
      text: "Half and the rest",
      reasoning: "Hm",
      activity: "Writing",
    });
  });

  test("is replaced before a delta of the same event is added", () => {
    const retried = { ...delta("Again"), draft: { text: "", reasoning: "", activity: "Thinking" } };
    expect(after(snapshot(), delta("Lost"), retried).draft?.text).toBe("Again");
  });

  test("gives way to the stored reply in one change", () => {
    const state = after(snapshot(), delta("Text"), update({ messages: [message(1)], draft: null }));
    expect(state).toMatchObject({ draft: null, messages: [{ id: "m1" }] });
  });
});

test("input moves from the inbox to the conversation", () => {
  const [first, second] = range(1, 2);
  const state = after(
    snapshot({ pending: [first!] }),
    update({ messages: [first!], pendingRemoved: ["m1"], pendingAdded: [second!] }),
  );
  expect(state).toMatchObject({ messages: [first], pending: [second] });
});

describe("a new snapshot", () => {
  test("keeps the older pages that it joins", () => {
    const state = after(
      snapshot(page(5, 8)),
      { type: "older", before: "5", ...page(2, 4) },
      snapshot(page(7, 10)),
    );
    expect(state).toMatchObject(page(2, 10));
  });

  test("forgets the draft, the input and the cards that it lacks", () => {
    const state = after(
      snapshot({ pending: [message(1)], cards: [card("a")] }),
      delta("Lost"),
      snapshot(),
    );
    expect(state).toMatchObject({ draft: null, pending: [], subtree: { placements: [] } });
  });

  test("leaves no gap and no repeat, however it falls among updates and late pages", () => {
    const step = fc.tuple(fc.constantFrom("update", "snapshot", "ask", "answer"), fc.nat(9));
    fc.assert(
      fc.property(fc.array(step, { maxLength: 40 }), (steps) => {
        let stored = 20;
        let asked: string | null = null;
        const pageTo = (last: number) => page(Math.max(1, last - 4), last);
        let state = after(snapshot(pageTo(stored)));
        for (const [kind, added] of steps) {
          if (kind === "ask") asked = state.next;
          else if (kind === "snapshot")
            state = reduceSession(state, snapshot(pageTo((stored += added))));
          else if (kind === "update")
            state = reduceSession(
              state,
              update({ messages: range(stored + 1, (stored += added)) }),
            );
          else if (asked)
            state = reduceSession(state, {
              type: "older",
              before: asked,
              ...pageTo(Number(asked) - 1),
            });
          expect(state.messages).toEqual(range(Number(state.next ?? 1), stored));
        }
      }),
      { seed: 1 },
    );
  });
});

describe("cards", () => {
  test("progress touches neither the cards nor the transcript", () => {
    const before = after(snapshot({ messages: range(1, 2), cards: [card("a"), card("b")] }));
    const state = reduceSession(
      before,
      update({ progress: [{ id: "a", activity: "Writing", tail: "x" }] }),
    );
    expect(state.subtree.progress.get("a")?.tail).toBe("x");
    expect(state.subtree.progress.get("b")).toBe(before.subtree.progress.get("b"));
    expect(state.subtree.cards).toBe(before.subtree.cards);
    expect(state.messages).toBe(before.messages);
  });

  test("a changed card replaces its progress and keeps its place", () => {
    const before = after(snapshot({ cards: [card("a", { activity: "Writing" })] }));
    const { subtree } = reduceSession(
      before,
      update({ cards: [card("a", { status: "completed" })] }),
    );
    expect(subtree.progress.get("a")?.activity).toBeNull();
    expect(subtree.placements).toBe(before.subtree.placements);
  });

  test("a retried child joins the queue at the back", () => {
    const queued = (id: string, position: number) => card(id, { status: "queued", position });
    const { subtree } = after(
      snapshot({ cards: [card("a", { status: "failed" }), queued("b", 1), queued("c", 2)] }),
      update({ cards: [queued("a", 0), card("b")] }),
    );
    expect(Object.fromEntries(subtree.queue)).toEqual({ c: 1, a: 2 });
  });

  test("a reload shows the queue in the order in which it was joined", () => {
    const cards = [
      card("woken", { status: "queued", position: 1, queuedAt: 30 }),
      card("retried", { status: "queued", position: 2, queuedAt: 10, activationNumber: 2 }),
      card("new", { status: "queued", position: 3, queuedAt: 20 }),
    ];
    const { subtree } = after(snapshot({ cards }));
    expect(Object.fromEntries(subtree.queue)).toEqual({ retried: 1, new: 2, woken: 3 });
  });

  test("every descendant is counted, and only the session's own children are placed", () => {
    const cards = [
      card("chat", { parentId: "above" }),
      card("a"),
      card("a1", { parentId: "a", status: "queued", position: 3 }),
      card("a2", { parentId: "a", status: "failed" }),
      card("a3", { parentId: "a", status: "waiting" }),
      card("b", { status: "queued", position: 2 }),
    ];
    const { subtree } = after(snapshot({ cards }));
    expect(Object.fromEntries(subtree.waitingDescendants)).toEqual({ chat: 1, a: 1 });
    expect(subtree.placements.map(({ id }) => id)).toEqual(["a", "b"]);
    expect(subtree.tally).toEqual({ running: 1, queued: 2, failed: 1, waiting: 1 });
    expect(Object.fromEntries(subtree.activeChildren)).toEqual({ chat: 2, a: 1 });
    expect(Object.fromEntries(subtree.queue)).toEqual({ b: 1, a1: 2 });
  });
});
