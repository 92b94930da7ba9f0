import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { ROOT } from "@/e2e/support/process";
import { read, reader, signal } from "./formats";

const SAMPLES = join(ROOT, "../shared/documents");
const sources = existsSync(SAMPLES) ? readFileSync(join(SAMPLES, "SOURCES.tsv"), "utf8") : "";

test.skipIf(!sources)("every public sample gives its fact", { timeout: 120_000 }, async () => {
  const rows = sources.trim().split("\n").slice(1);
  expect(rows.length).toBeGreaterThan(0);
  for (const [name, , , , , fact, about] of rows.map((row) => row.split("\t"))) {
    const bytes = readFileSync(join(SAMPLES, name));
    const { text, scannedPages } = await read(bytes);
    if (!about.startsWith("a scan")) {
      expect.soft(text, name).toMatch(new RegExp(fact));
      continue;
    }
    // Its fact is in a picture, which must be large enough to read, and have ink on it.
    expect(scannedPages).toContain(1);
    const picture = sharp((await reader.picture(bytes, 1, signal)).bytes);
    expect((await picture.metadata()).height).toBeGreaterThan(1_500);
    expect((await picture.stats()).channels[0].stdev).toBeGreaterThan(10);
  }
});
