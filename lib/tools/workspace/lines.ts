import { yieldToEventLoop, type Clock } from "@/lib/util/clock";

const LINE_FEED = 0x0a;
/** How many bytes are decoded or counted at once. */
const CHUNK_BYTES = 65_536;
const CHUNKS_PER_YIELD = 64;

/** Lines without their LF or CRLF, one at a time, since a large file can have too many to hold. */
export function splitLines(text: string): Generator<string> {
  return split(text.startsWith("\uFEFF") ? text.slice(1) : text);
}

/** Like `splitLines`, for UTF-8 bytes from the line that begins at `start`. It decodes lazily. */
export function* decodeLines(bytes: Uint8Array, start = 0): Generator<string> {
  while (start < bytes.length) {
    const end = bytes.indexOf(LINE_FEED, start + CHUNK_BYTES) + 1 || bytes.length;
    const text = new TextDecoder("utf-8", { ignoreBOM: start > 0 }).decode(
      bytes.subarray(start, end),
    );
    yield* start > 0 ? split(text) : splitLines(text);
    start = end;
  }
}

/** How many lines there are, and where line `number` begins, or else the end. It decodes nothing. */
export async function findLine(
  bytes: Uint8Array,
  number: number,
  clock: Clock,
): Promise<{ start: number; count: number }> {
  let start = bytes.length;
  let passed = 0;
  for (let at = 0, pieces = 1; at < bytes.length; at += CHUNK_BYTES, pieces++) {
    const here = countLineFeeds(bytes.subarray(at, at + CHUNK_BYTES));
    if (start === bytes.length && passed + here >= number - 1) {
      start = at;
      for (let line = passed + 1; line < number; line++)
        start = bytes.indexOf(LINE_FEED, start) + 1;
    }
    passed += here;
    if (pieces % CHUNKS_PER_YIELD === 0) await yieldToEventLoop(clock);
  }
  const endsInLine = bytes.length > 0 && bytes.at(-1) !== LINE_FEED;
  return { start, count: passed + Number(endsInLine) };
}

function countLineFeeds(bytes: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === LINE_FEED) count++;
  return count;
}

function* split(text: string): Generator<string> {
  for (let start = 0; start < text.length;) {
    const lineFeed = text.indexOf("\n", start);
    const end = lineFeed < 0 ? text.length : lineFeed;
    yield text.slice(start, text[end - 1] === "\r" ? end - 1 : end);
    start = end + 1;
  }
}
