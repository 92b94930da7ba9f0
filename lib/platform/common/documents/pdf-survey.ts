import type { PageComplexityStats, ParsedPage } from "@llamaindex/liteparse-wasm";
import { isWasmTrap } from "@/lib/util/wasm";
import type { Liteparse } from "./runtime";

/** What a page holds besides its text. PDF.js could learn that only by drawing it. */
export interface PageSurvey {
  looks?: PageComplexityStats;
  struck: StruckWord[];
}

/** A word with a line across its characters from `start` to `end`. */
export interface StruckWord {
  text: string;
  /** Where the word begins, from the page's left. */
  x: number;
  /** The line's place, from the page's top. */
  y: number;
  width: number;
  start: number;
  end: number;
}

const BATCH_PAGES = 10;
const MAX_STRIKE_POINTS = 2.5;
/** Of a line's length. */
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
  const bars = (vectorGraphics?.shapes ?? [])
    .filter(
      ({ bbox, hasCurve }) =>
        !hasCurve && bbox.height < MAX_STRIKE_POINTS && bbox.width > MAX_STRIKE_POINTS,
    )
    .map(({ bbox }) => ({ left: bbox.x, right: bbox.x + bbox.width, y: bbox.y + bbox.height / 2 }));
  return bars.flatMap(({ left, right, y: barY }) => {
    const crossed = words.filter(
      ({ x, y, width, height }) => barY > y && barY < y + height && x < right && x + width > left,
    );
    const reaches = (end: number): boolean =>
      crossed.some(({ x, width, height }) => end > x - height / 2 && end < x + width + height / 2);
    const overWords = crossed.reduce(
      (sum, { x, width }) => sum + Math.min(right, x + width) - Math.max(left, x),
      0,
    );
    // A chart's grid or a table's border also runs where there are no words.
    if (!reaches(left) || !reaches(right) || overWords < MIN_OVER_WORDS * (right - left)) return [];
    return crossed.map(({ text, x, width }) => {
      const characterAt = (end: number): number =>
        Math.round(Math.min(1, Math.max(0, (end - x) / width)) * text.length);
      return { text, x, y: barY, width, start: characterAt(left), end: characterAt(right) };
    });
  });
}
