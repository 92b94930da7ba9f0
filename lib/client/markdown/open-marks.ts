import { hasCjk } from "@/lib/util/cjk";
import { findCodeBlocks, NESTED_FENCE_LINE } from "@/lib/util/code-fence";
import { FORMULA_PATTERN } from "@/lib/util/markdown/maths";

/** A formula, an escape, or a run of one kind of mark. */
const MARK = new RegExp(String.raw`${FORMULA_PATTERN}|\\.|\x60+|\*+|_+|~+`, "g");
/** Where a paragraph, a list item, a heading, a table row or a fence begins. */
const LAST_BLOCK_START = /^[^]*(?:\n[ \t]*\n|\n(?=[ \t]*(?:[-*+] |\d+[.)] |#|\||```|~~~)))/;
const HALF_LINK = /!?(?<!\\)\[([^[\]\n$\\]*)(?:\]\([^)\s]*)?$/;
/** A formula, code whether or not it has closed, or an escape. */
const LITERAL = new RegExp(
  String.raw`${FORMULA_PATTERN}|(\x60+).*?(?:(?<!\x60)\1(?!\x60)|$)|\\[^([]`,
  "gm",
);
const WORD = /[\p{L}\p{N}]/u;

/**
 * Markdown that stops half way, as it will look once it goes on: emphasis and code are closed, and
 * a link is its words until its address is whole.
 */
export function closeOpenMarks(text: string): string {
  if (endsInFence(text)) return text;
  const start = LAST_BLOCK_START.exec(text)?.[0].length ?? 0;
  const last = text.slice(start).replace(NESTED_FENCE_LINE, (fence) => " ".repeat(fence.length));
  const open = openMarks(last);
  const code = open.at(-1);
  const words = withoutHalfLink(text.slice(start));
  if (code?.startsWith("`") && !text.endsWith(code))
    return text.slice(0, start) + words + open.toReversed().join("");
  if (last.trim() === "" || /^\s*([*_])\1{2,}\s*$/.test(words)) return text;
  // Marks at the very end may be half of a closing run, or open what has no words yet.
  const kept = code?.startsWith("`") ? words.slice(0, -code.length) : words;
  const bare = kept.slice(0, kept.search(/(?<![\s*_~])[\s*_~]*$/));
  const closing = openMarks(bare.replace(NESTED_FENCE_LINE, "")).toReversed().join("");
  return text.slice(0, start) + bare + closing;
}

/** Replaces formulas, code and escapes with as many zeros, so marks inside them are ignored. */
export function maskLiterals(text: string): string {
  return text.replace(LITERAL, (literal) => "0".repeat(literal.length));
}

function withoutHalfLink(text: string): string {
  const link = HALF_LINK.exec(maskLiterals(text));
  if (!link) return text;
  const [, words = ""] = link;
  const start = text.indexOf("[", link.index) + 1;
  return text.slice(0, link.index) + text.slice(start, start + words.length);
}

export function endsInFence(text: string): boolean {
  return findCodeBlocks(text, NESTED_FENCE_LINE).at(-1)?.isClosed === false;
}

/** The marks that have opened and not closed, outermost first. */
function openMarks(text: string): string[] {
  const open: string[] = [];
  for (const { 0: mark, index } of text.matchAll(MARK)) {
    const innermost = open.at(-1);
    if (innermost?.startsWith("`")) {
      if (mark === innermost) open.pop();
      continue;
    }
    const before = text[index - 1] ?? " ";
    const after = text[index + mark.length] ?? " ";
    if (mark.startsWith("`")) open.push(mark);
    else if (/^[\\$]/.test(mark) || mark === "~") continue;
    else if (mark.startsWith("_") && WORD.test(before) && WORD.test(after)) continue;
    else if (before.trim() && innermost && closes(mark, innermost, after)) close(open, mark);
    else if (after.trim() && (!WORD.test(before) || hasCjk(before + after))) open.push(mark);
  }
  return open;
}

/** Before a letter, `*` does not close `**`, nor the other way round. */
function closes(run: string, mark: string, after: string): boolean {
  return run[0] === mark[0] && !(run.length + mark.length === 3 && WORD.test(after));
}

/** One run may close several marks, as `***` does, or part of one. */
function close(open: string[], run: string): void {
  let left = run.length;
  for (let mark = open.at(-1); left > 0 && mark?.startsWith(run.charAt(0)); mark = open.at(-1)) {
    open.pop();
    if (mark.length > left) open.push(mark.slice(left));
    left -= mark.length;
  }
}
