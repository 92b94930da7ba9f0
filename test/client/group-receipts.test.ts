import { expect, test } from "vitest";
import { countRetried, foldReceipts, obstacleToReading } from "@/lib/client/chat/group-receipts";
import { inputRow, transcriptRows } from "@/lib/client/chat/transcript-rows";
import { initialSessionState } from "@/lib/client/live/session-state";
import type { Message } from "@/lib/domain/message";
import { chat, message } from "./samples";

function notice(seq: number, groupId?: string): Message {
  const group = groupId && { id: groupId, size: 9, completed: seq, failed: 0, cancelled: 0 };
  const delivered = { childId: `c${seq}`, activationId: `a${seq}` };
  return message(seq, [], { role: "user", notes: { delivered, ...(group && { group }) } });
}

function outline(messages: Message[], inbox: Message[], landed: string[] = []) {
  const rows = transcriptRows(messages, [], { hasOlder: false, isChild: false });
  const pending = inbox.map((one) => inputRow(one));
  const folded = foldReceipts(rows, pending, new Set(landed));
  return [...folded.stored, ...folded.pending].map((row) =>
    row.kind === "notices" ? `${row.key} ×${row.notices.length}` : row.key,
  );
}

test("each group's notices are one row, in the place of the latest", () => {
  const messages = [notice(1, "A"), notice(2, "B"), notice(3), notice(4, "A"), message(5)];
  expect(outline(messages, [notice(6, "B")])).toEqual([
    "in:m3",
    "notices:A ×2",
    "m5",
    "notices:B ×2",
  ]);
});

test("a notice that a link leads to shows although its group is folded", () => {
  const messages = [notice(1, "A"), notice(2, "A"), notice(3, "A")];
  expect(outline(messages, [], ["in:m2"])).toEqual(["in:m2", "notices:A ×3"]);
});

test.each([
  ["error", undefined, 2, 1],
  ["max-steps", 2, 3, 1],
  ["error", 2, 2, 0],
  ["completed", 1, 2, 0],
  ["cancelled", 1, 2, 0],
])(
  "an ending of %s in run %s, with the child in run %i, counts %i as retried",
  (stopReason, run, now, count) => {
    const ended = notice(1, "A");
    ended.notes.ending = { label: "Survey", stopReason, activationNumber: run } as never;
    const cards = new Map([["c1", { activationNumber: now } as never]]);
    expect(countRetried([{ message: ended }], cards)).toBe(count);
  },
);

test.each([
  [{}, undefined],
  [{ status: "paused", pause: { reason: "budget", message: "" } }, "when its work goes on"],
  [{ status: "waiting", asks: [{ asker: { id: "child" } }] }, undefined],
  [{ status: "waiting", asks: [{ asker: { id: "chat" } }] }, "when a person has answered it"],
  [{ status: "cancelled", parentId: "above" }, "if it is continued"],
])("no time is promised while the agent cannot read: %j", (fields, obstacle) => {
  expect(obstacleToReading(initialSessionState({ ...chat, ...fields } as never))).toBe(obstacle);
});
