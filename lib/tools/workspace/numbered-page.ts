import { MAX_INLINE_OUTPUT_CHARS } from "@/lib/domain/limits";
import type { Clock } from "@/lib/util/clock";
import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { findLine, decodeLines } from "./lines";

/** Leaves room for the line that says how to read on. */
const PAGE_CHARS = MAX_INLINE_OUTPUT_CHARS - 200;

/** At least one line, however long: `read_output` has the rest of it. */
export async function formatNumberedPage(
  bytes: Uint8Array,
  first: number,
  limit: number,
  clock: Clock,
): Promise<string> {
  const { start, count } = await findLine(bytes, first, clock);
  // A byte-order mark alone is no line.
  if (count <= 1 && decodeLines(bytes.subarray(0, 16)).next().done) return "The file is empty.";
  if (first > count)
    throw new Problem(400, `offset: the file has only ${pluralize(count, "line")}`);
  const page: string[] = [];
  let room = PAGE_CHARS;
  for (const line of decodeLines(bytes, start)) {
    const numbered = `${first + page.length}\t${line}`;
    room -= numbered.length + 1;
    if (room >= 0 || page.length === 0) page.push(numbered);
    if (room < 0 || page.length === limit) break;
  }
  const next = first + page.length;
  if (next <= count) page.push(`[The file has ${count} lines. Read on with offset ${next}.]`);
  return page.join("\n");
}
