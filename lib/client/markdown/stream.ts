import { endsInFence, maskLiterals } from "./open-marks";

/** A last line that may be a fence, which could yet gain a language or turn out to be none. */
const HALF_FENCE = /(?<=^|\n)[ \t]*(?:`{1,2}|~{1,2}|(?:```|~~~).*)$/;
/** A last line of marks alone: `-` would make a heading of the line above, until it is a list. */
const BARE_MARKS = /(?<=^|\n)[ \t]*(?:[-=#>*+]+|\d+[.)]?) ?$/;
const HALF_ROW = /(?<=^|\n)[ \t]*\|.*$/;
/** A table's first row is a paragraph until the rule beneath it has come. */
const LONE_ROW = /(?<=^|(?:^|\n)(?![ \t]*\|).*\n)[ \t]*\|.*\n$/;
/** A dollar before a digit is taken for a price, and any other for a formula, but not for long. */
const HALF_FORMULA =
  /(?<=^|\n)[ \t]*(?:\$\$|\\\[)(?:.|\n(?![ \t]*\n)){0,2000}$|(?:\$(?![\s\d])|\\\().{0,80}$|\\$/;

/** Text that is still streaming, less any end of it that would be drawn one way and then another. */
export function trimIncompleteSyntax(text: string): string {
  const lines = text.replace(HALF_FENCE, "");
  if (endsInFence(lines)) return lines.replace(/\n$/, "");
  const rows = lines.replace(BARE_MARKS, "").replace(HALF_ROW, "").replace(LONE_ROW, "");
  const open = maskLiterals(rows).search(HALF_FORMULA);
  // A closing bracket at the very end may be the middle of a link.
  return open < 0 ? rows.replace(/(?<!\\)\]$/, "") : rows.slice(0, open);
}
