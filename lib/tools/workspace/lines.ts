import { firstChars } from "@/lib/util/text";

/** A file can be one line, of which no more than this is held. */
export const MAX_LINE_CHARS = 10_000_000;

export type TextPieces = AsyncIterable<string> | Iterable<string>;

/** Lines without their LF or CRLF, one at a time, since a large file can have too many to hold. */
export function splitLines(text: string): Generator<string> {
  return linesIn(text.startsWith("\uFEFF") ? text.slice(1) : text);
}

/** The text in blocks that end where a line does. A line that spans pieces may be shortened. */
export async function* inWholeLines(pieces: TextPieces): AsyncGenerator<string> {
  let begun = "";
  for await (const piece of pieces) {
    const end = piece.lastIndexOf("\n") + 1;
    if (end === 0) {
      if (begun.length < MAX_LINE_CHARS) begun += piece;
      continue;
    }
    const isCut = begun.length >= MAX_LINE_CHARS;
    yield isCut
      ? firstChars(begun, MAX_LINE_CHARS + 1) + piece.slice(piece.indexOf("\n"), end)
      : begun + piece.slice(0, end);
    begun = piece.slice(end);
  }
  if (begun) yield begun;
}

export function countLines(block: string): number {
  let count = 0;
  for (let at = 0; at < block.length; count++) at = block.indexOf("\n", at) + 1 || block.length;
  return count;
}

export function* linesIn(block: string): Generator<string> {
  for (let start = 0; start < block.length;) {
    const lineFeed = block.indexOf("\n", start);
    const end = lineFeed < 0 ? block.length : lineFeed;
    yield block.slice(start, block[end - 1] === "\r" ? end - 1 : end);
    start = end + 1;
  }
}
