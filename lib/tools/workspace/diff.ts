import { structuredPatch } from "diff";
import type { FileChange } from "@/lib/domain/files";
import { firstChars } from "@/lib/util/text";
import { splitLines } from "./lines";

const CONTEXT_LINES = 3;
/** Comparing takes quadratic time. Past these, the changed range shows as replaced whole. */
const MAX_COMPARED_CHARS = 500_000;
const MAX_EDITS = 300;
const MAX_SHOWN_LINES = 400;
const MAX_SHOWN_LINE_CHARS = 500;

type Hunk = FileChange["hunks"][number];

/** The diff that people see. `before` is null for a new file. */
export function describeChange(path: string, before: string | null, after: string): FileChange {
  const hunks = hunksBetween(before ?? "", after);
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const count = (sign: string): number => lines.filter((line) => line[0] === sign).length;
  let room = MAX_SHOWN_LINES;
  const shown = hunks.flatMap(({ oldStart, newStart, lines: all }) => {
    const kept = all.slice(0, room).map((line) => firstChars(line, MAX_SHOWN_LINE_CHARS));
    room -= kept.length;
    return kept.length > 0 ? [{ oldStart, newStart, lines: kept }] : [];
  });
  return {
    path,
    isNew: before === null,
    added: count("+"),
    removed: count("-"),
    hunks: shown,
    shortened:
      lines.length > MAX_SHOWN_LINES || lines.some((line) => line.length > MAX_SHOWN_LINE_CHARS),
  };
}

function hunksBetween(before: string, after: string): Hunk[] {
  const [old, now] = [[...splitLines(before)], [...splitLines(after)]];
  let same = 0;
  while (same < old.length && old[same] === now[same]) same++;
  let sameAtEnd = 0;
  const shorter = Math.min(old.length, now.length) - same;
  while (sameAtEnd < shorter && old.at(-1 - sameAtEnd) === now.at(-1 - sameAtEnd)) sameAtEnd++;

  const start = Math.max(0, same - CONTEXT_LINES);
  const excerpt = (lines: string[]): string =>
    lines
      .slice(start, lines.length - sameAtEnd + CONTEXT_LINES)
      .map((line) => `${line}\n`)
      .join("");
  const [from, to] = [excerpt(old), excerpt(now)];
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDITS };
  const isComparable = from.length + to.length <= MAX_COMPARED_CHARS;
  const patch = isComparable && structuredPatch("", "", from, to, "", "", options);
  if (patch) {
    return patch.hunks.map(({ oldStart, newStart, lines }) => {
      return { oldStart: oldStart + start, newStart: newStart + start, lines };
    });
  }
  const signed = (sign: string, lines: string[]): string[] =>
    lines.slice(same, lines.length - sameAtEnd).map((line) => sign + line);
  const lines = signed("-", old).concat(signed("+", now));
  return [{ oldStart: same + 1, newStart: same + 1, lines }];
}
