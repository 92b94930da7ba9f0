import type { PageComplexityStats, ParsedPage, WordBox } from "@llamaindex/liteparse-wasm";
import { isWasmTrap } from "@/lib/util/wasm";
import type { Liteparse } from "./runtime";

/** What a page holds besides its text. PDF.js could learn that only by drawing it. */
export interface PageSurvey {
  looks?: PageComplexityStats;
  struck: StruckWord[];
}

/** A word with a line through its characters from `start` to `end`. Its box is from the page's top left. */
export interface StruckWord extends WordBox {
  start: number;
  end: number;
}

const BATCH_PAGES = 10;
/** Of a word's height. A line below is an underline. */
const STRIKE_ZONE = { top: 0.3, bottom: 0.75 };
/** Of a line's length. A chart's grid or a table's border also runs where there are no words. */
const MIN_OVER_WORDS = 0.7;

/** Has fewer pages than the file if liteparse gives up on damage, which PDF.js may repair. */
export async function surveyPages(
  bytes: Uint8Array,
  maxPages: number,
  { LiteParse }: Liteparse,
): Promise<PageSurvey[]> {
  const parser = new LiteParse({
    ocrEnabled: false,
    quiet: true,
    outputFormat: "text",
    maxPages,
    includeComplexity: true,
    extractVectorGraphics: true,
    emitWordBoxes: true,
    continueOnPageError: true,
  });
  const surveys: PageSurvey[] = [];
  const session = await parser.openBatchSession(bytes, BATCH_PAGES).catch(giveUp);
  for (let batch; (batch = await session?.nextBatch().catch(giveUp));) {
    for (const page of batch.result.pages) {
      surveys[page.pageNum - 1] = { looks: page.complexity, struck: struckWords(page) };
    }
  }
  session?.free();
  parser.free();
  return surveys;
}

function giveUp(error: unknown): undefined {
  if (isWasmTrap(error)) throw error;
}

function struckWords({ textItems, vectorGraphics }: ParsedPage): StruckWord[] {
  const words = textItems
    .filter(({ rotation }) => rotation === 0)
    .flatMap((item) => item.words ?? []);
  const level = (vectorGraphics?.lines ?? []).filter(({ y1, y2 }) => Math.abs(y1 - y2) < 0.1);
  return level.flatMap(({ x1, x2, y1 }) => {
    const [left, right] = [Math.min(x1, x2), Math.max(x1, x2)];
    const crossed = words.filter(({ x, y, width, height }) => {
      const depth = (y1 - y) / height;
      return depth > STRIKE_ZONE.top && depth < STRIKE_ZONE.bottom && x < right && x + width > left;
    });
    const overWords = crossed.reduce(
      (sum, { x, width }) => sum + Math.min(right, x + width) - Math.max(left, x),
      0,
    );
    const isStrike =
      overWords >= MIN_OVER_WORDS * (right - left) &&
      crossed.every(({ x, height }, at) => at > 0 || x - left < height);
    if (!isStrike) return [];
    return crossed.map((word) => {
      const { length } = word.text;
      const characterAt = (x: number): number =>
        Math.round(Math.min(1, Math.max(0, (x - word.x) / word.width)) * length);
      return { ...word, start: characterAt(left), end: characterAt(right) };
    });
  });
}
