import { expect, test } from "vitest";
import { initialState, reduce } from "@/lib/client/session-state";
import { firstPlaceToKeep, stretchesOf } from "@/lib/client/stretches";
import { inputRow, transcriptRows } from "@/lib/client/transcript";
import { chat, message, snapshot } from "./samples";

const range = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, at) => message(from + at));
const rows = (from: number, to: number) =>
  transcriptRows(range(from, to), [], { hasOlder: from > 1, isChild: false });

test("a row stays in its stretch whatever is loaded around it", () => {
  const homes = (from: number, to: number) =>
    stretchesOf(rows(from, to), []).flatMap((one) => one.rows.map(({ key }) => [key, one.key]));
  expect(homes(1, 400).slice(129, 260)).toEqual(homes(130, 260));
  expect(stretchesOf(rows(130, 260), []).map(({ start }) => start)).toEqual([0, 20, 70, 120]);
});

test("pending input ends the last stretch, even of an empty chat", () => {
  const pending = inputRow(message(0));
  expect(stretchesOf([], [pending])).toEqual([{ key: 0, start: 0, rows: [pending] }]);
  expect(stretchesOf(rows(1, 60), [pending]).at(-1)!.rows.at(-1)).toBe(pending);
});

test("a long history is forgotten from its start, and comes back as an older page", () => {
  expect(firstPlaceToKeep(rows(1, 1_200))).toBeNull();
  const whole = reduce(initialState(chat), snapshot({ messages: range(1, 1_201) }));
  const short = reduce(whole, { type: "forget", before: firstPlaceToKeep(rows(1, 1_201))! });
  expect(short).toMatchObject({ messages: range(602, 1_201), next: "602" });
  const page = { type: "older", before: "602", messages: range(1, 601), next: null } as const;
  expect(reduce(short, page)).toEqual(whole);
});
