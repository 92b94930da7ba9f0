import { expect, test } from "vitest";
import { firstSeqToKeep, chunkRows } from "@/lib/client/chat/row-chunks";
import { inputRow, transcriptRows } from "@/lib/client/chat/transcript-rows";
import { initialSessionState, reduceSession } from "@/lib/client/live/session-state";
import { chat, message, snapshot } from "./samples";

const range = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, at) => message(from + at));
const rows = (from: number, to: number) =>
  transcriptRows(range(from, to), [], { hasOlder: from > 1, isChild: false });

test("a row stays in its stretch whatever is loaded around it", () => {
  const homes = (from: number, to: number) =>
    chunkRows(rows(from, to), []).flatMap((one) => one.rows.map(({ key }) => [key, one.key]));
  expect(homes(1, 400).slice(129, 260)).toEqual(homes(130, 260));
  expect(chunkRows(rows(130, 260), []).map(({ start }) => start)).toEqual([0, 20, 70, 120]);
});

test("pending input ends the last stretch, even of an empty chat", () => {
  const pending = inputRow(message(0));
  expect(chunkRows([], [pending])).toEqual([{ key: 0, start: 0, rows: [pending] }]);
  expect(chunkRows(rows(1, 60), [pending]).at(-1)!.rows.at(-1)).toBe(pending);
});

test("a long history is forgotten from its start, and comes back as an older page", () => {
  expect(firstSeqToKeep(rows(1, 1_200))).toBeNull();
  const whole = reduceSession(initialSessionState(chat), snapshot({ messages: range(1, 1_201) }));
  const short = reduceSession(whole, { type: "unload", before: firstSeqToKeep(rows(1, 1_201))! });
  expect(short).toMatchObject({ messages: range(602, 1_201), next: "602" });
  const page = { type: "older", before: "602", messages: range(1, 601), next: null } as const;
  expect(reduceSession(short, page)).toEqual(whole);
});
