import fc from "fast-check";
import { expect, test } from "vitest";
import { DecodedText } from "@/lib/tools/documents/decoded-text";
import { MAX_LINE_CHARS, splitLines } from "@/lib/tools/workspace/lines";
import { formatNumberedPage } from "@/lib/tools/workspace/numbered-page";
import { rechunk } from "@/lib/util/chunks";

test("a page has the lines that decoding the whole file gives, wherever its chunks end", async () => {
  const texts = ["\n", "\r\n", "\r", "\uFEFF", "\v", "Ŋ", "😀", "a"].map((text) =>
    Buffer.from(text),
  );
  const some = fc.array(fc.constantFrom(...texts), { maxLength: 16 });
  const cases = fc.sample(fc.tuple(some, fc.nat(5), fc.nat(5)), { numRuns: 400, seed: 1 });
  for (const [parts, extra, back] of cases) {
    const bytes = Buffer.concat([Buffer.from("a"), ...parts]);
    const lines = [...splitLines(new TextDecoder().decode(bytes))];
    for (const first of [1, Math.max(1, lines.length - back)]) {
      const page = lines.slice(first - 1, first + 2).map((line, at) => `${first + at}\t${line}`);
      if (first + 3 <= lines.length) {
        page.push(`[The file has ${lines.length} lines. Read on with offset ${first + 3}.]`);
      }
      const text = new DecodedText(rechunk([bytes], 1 + extra), bytes.length);
      expect(await formatNumberedPage(text, { first, limit: 3 })).toBe(
        page.join("\n") || "The file is empty.",
      );
    }
  }
});

test("a line of any length is shortened with a word, and the next keeps its number", async () => {
  const pieces = [...Array<string>(3).fill("x".repeat(MAX_LINE_CHARS / 2)), "x\nnext"];
  const pageAt = (first: number) => formatNumberedPage(pieces, { first, limit: 1 });
  expect((await pageAt(1)).slice(0, 80)).toMatch(/^1\t\[Only the first 10,000,000 characters/);
  expect(await pageAt(2)).toBe("2\tnext");
});
