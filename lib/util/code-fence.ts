/** A fence, and the rest of its line. Backticks that close on the same line are inline code. */
const FENCE = "(`{3,}(?!.*?`)|~{3,})(.*)$";
const FENCE_LINE = new RegExp(`^ {0,3}${FENCE}`, "gm");
/** Also matches a fence that is indented further, or stands in a quotation or a list item. */
export const NESTED_FENCE_LINE = new RegExp(
  String.raw`^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?${FENCE}`,
  "gm",
);

export interface CodeBlock {
  /** Where its first fence's line begins, and where its last ends. */
  start: number;
  end: number;
  /** The lines between the fences. */
  code: string;
  /** A block that is not closed runs to the end of the text. */
  isClosed: boolean;
}

/** The fence that is open after a line, given the one that was open before it. Empty for none. */
export function openFenceAfter(line: string, open = ""): string {
  const [match] = line.matchAll(FENCE_LINE);
  if (!match) return open;
  if (!open) return match[1] ?? "";
  return closes(match, open) ? "" : open;
}

export function findCodeBlocks(text: string, fenceLine = FENCE_LINE): CodeBlock[] {
  const blocks: CodeBlock[] = [];
  let opening: RegExpExecArray | undefined;
  for (const match of text.matchAll(fenceLine)) {
    if (!opening) opening = match;
    else if (closes(match, opening[1] ?? "")) {
      blocks.push(blockBetween(text, opening, match));
      opening = undefined;
    }
  }
  return opening ? [...blocks, blockBetween(text, opening)] : blocks;
}

/** Puts a text in a fence that nothing in it can close. */
export function fenceCode(text: string, language = ""): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Replaces each fenced block, fences included. */
export function replaceCodeBlocks(
  text: string,
  replace: (block: CodeBlock) => string,
  fenceLine = FENCE_LINE,
): string {
  let [replaced, at] = ["", 0];
  for (const block of findCodeBlocks(text, fenceLine)) {
    replaced += text.slice(at, block.start) + replace(block);
    at = block.end;
  }
  return replaced + text.slice(at);
}

function closes([, fence = "", rest = ""]: RegExpExecArray, open: string): boolean {
  return fence.startsWith(open) && rest.trim() === "";
}

function blockBetween(
  text: string,
  opening: RegExpExecArray,
  closing?: RegExpExecArray,
): CodeBlock {
  return {
    start: opening.index,
    end: closing ? closing.index + closing[0].length : text.length,
    code: text.slice(opening.index + opening[0].length, closing?.index).replace(/^\r?\n/, ""),
    isClosed: closing !== undefined,
  };
}
