import { MAX_INLINE_OUTPUT_CHARS } from "@/lib/domain/limits";
import { Problem } from "@/lib/util/problem";
import { firstChars, pluralize } from "@/lib/util/text";
import { countLines, inWholeLines, linesIn, MAX_LINE_CHARS, type TextPieces } from "./lines";

/** Leaves room for the lines that say how to read on, and how the file was decoded. */
const PAGE_CHARS = MAX_INLINE_OUTPUT_CHARS - 200;

/** At least one line, however long: `read_output` has the rest of it. `heading` goes above. */
export async function formatNumberedPage(
  text: TextPieces,
  { first, limit }: { first: number; limit: number },
  heading = "",
): Promise<string> {
  const page: string[] = [];
  let room = PAGE_CHARS - heading.length;
  let count = 0;
  const hasRoom = (): boolean => room >= 0 && page.length < limit;
  for await (const block of inWholeLines(text)) {
    let number = count;
    count += countLines(block);
    if (count < first || (page.length > 0 && !hasRoom())) continue;
    for (const line of linesIn(block)) {
      if (++number < first) continue;
      const numbered = `${number}\t${shortened(line)}`;
      room -= numbered.length + 1;
      if (room >= 0 || page.length === 0) page.push(numbered);
      if (!hasRoom()) break;
    }
  }
  if (count === 0) return heading || "The file is empty.";
  if (first > count)
    throw new Problem(400, `offset: the file has only ${pluralize(count, "line")}`);
  const next = first + page.length;
  if (next <= count) page.push(`[The file has ${count} lines. Read on with offset ${next}.]`);
  return (heading ? [heading, ...page] : page).join("\n");
}

function shortened(line: string): string {
  if (line.length < MAX_LINE_CHARS) return line;
  const cut = `[Only the first ${pluralize(MAX_LINE_CHARS, "character")} of this line follow.]`;
  return `${cut} ${firstChars(line, MAX_LINE_CHARS)}`;
}
