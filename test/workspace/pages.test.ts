import fc from "fast-check";
import { expect, test } from "vitest";
import { nodeClock } from "@/lib/platform/node/clock";
import { splitLines } from "@/lib/tools/workspace/lines";
import { formatNumberedPage } from "@/lib/tools/workspace/numbered-page";

test("a page has the lines that decoding the whole file gives, whatever its bytes", async () => {
  const texts = ["\n", "\r\n", "\r", "\uFEFF", "\v", "Ŋ", "😀", "a"].map((text) =>
    Buffer.from(text),
  );
  const invalid = [[0xff], [0x8a], [0xe2, 0x82]].map((bytes) => Buffer.from(bytes));
  const some = fc.array(fc.constantFrom(...texts, ...invalid), { maxLength: 8 });
  // Brings what follows to the edge of a piece.
  const filler = fc.constantFrom(0, 65_520, 65_530).map((size) => Buffer.alloc(size, "xxxxxxx\n"));
  const cases = fc.sample(fc.tuple(some, filler, some, fc.nat(5)), { numRuns: 400, seed: 1 });
  for (const [opening, middle, ending, back] of cases) {
    const bytes = Buffer.concat([...opening, middle, ...ending]);
    const lines = [...splitLines(new TextDecoder().decode(bytes))];
    for (const first of [1, Math.max(1, lines.length - back)]) {
      const page = lines.slice(first - 1, first + 2).map((line, at) => `${first + at}\t${line}`);
      if (first + 3 <= lines.length) {
        page.push(`[The file has ${lines.length} lines. Read on with offset ${first + 3}.]`);
      }
      expect(await formatNumberedPage(bytes, first, 3, nodeClock)).toBe(
        page.join("\n") || "The file is empty.",
      );
    }
  }
});
