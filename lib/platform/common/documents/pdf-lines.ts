import { marked } from "./marks";

/** Words on a page that is turned so that they run from left to right. `y` is their baseline. */
export interface Span {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
}

/** Spans that were drawn one after another at one height. */
export interface Line extends Omit<Span, "text"> {
  spans: Span[];
}

/** In sizes of the font. A wider gap ends a cell, and a narrower one lies within a word. */
const CELL_GAP = 0.8;
const WORD_GAP = 0.15;
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

export function isLevel(a: Omit<Span, "text">, b: Omit<Span, "text">): boolean {
  return Math.abs(a.y - b.y) < 0.55 * Math.max(a.size, b.size);
}

/** In the order of drawing, which for prose is the order of reading. */
export function linesOf(runs: Span[]): Line[] {
  const lines: Span[][] = [];
  for (const run of withoutOverprint(runs)) {
    const line = lines.at(-1);
    const last = line?.at(-1);
    if (!run.text.trim()) {
      if (last && !last.text.endsWith(" ")) last.text += " ";
    } else if (!line || !last || !isLevel(last, run)) lines.push([{ ...run }]);
    else if (isClose(last, run))
      extend(last, run, last.text + separator(last, run) + textAfter(last, run));
    else line.push({ ...run });
  }
  return lines.map(lineOf);
}

/** The spans of one row from left to right, with those joined that were drawn apart but touch. */
export function cellsOf(spans: Span[]): Span[] {
  const cells: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.left - b.left)) {
    const last = cells.at(-1);
    if (last && span.left - last.right < CELL_GAP * Math.min(last.size, span.size)) {
      const texts = [last.text, textAfter(last, span)];
      if (texts.every((text) => RIGHT_TO_LEFT.test(text))) texts.reverse();
      extend(last, span, texts.join(separator(last, span)));
    } else cells.push({ ...span });
  }
  return cells;
}

function lineOf(spans: Span[]): Line {
  const main = spans.reduce((a, b) => (b.text.length > a.text.length ? b : a));
  return { spans, ...extentOf(spans), y: main.y, size: main.size };
}

export function extentOf(spans: Span[]): { left: number; right: number } {
  return {
    left: spans.reduce((least, { left }) => Math.min(least, left), Infinity),
    right: spans.reduce((most, { right }) => Math.max(most, right), -Infinity),
  };
}

/** Some programs make bold type by drawing the same words again, slightly moved. */
function withoutOverprint(runs: Span[]): Span[] {
  const drawn = new Map<string, Span[]>();
  return runs.filter((run) => {
    const key = `${Math.round(run.y / 8)} ${run.text}`;
    const others = drawn.get(key) ?? [];
    const reach = Math.min(run.size / 8, (run.right - run.left) / 3);
    if (others.some(({ left, y }) => Math.hypot(left - run.left, y - run.y) < reach)) return false;
    drawn.set(key, [...others, run]);
    return true;
  });
}

function gapBetween(a: Span, b: Span): number {
  return Math.max(b.left - a.right, a.left - b.right);
}

function isClose(a: Span, b: Span): boolean {
  const size = Math.max(a.size, b.size);
  const goesBack = b.right <= a.left && !RIGHT_TO_LEFT.test(a.text + b.text);
  return !goesBack && gapBetween(a, b) < CELL_GAP * size;
}

/** Words that overlap by much are not one word either. */
function separator(a: Span, b: Span): string {
  const gap = gapBetween(a, b) / Math.max(a.size, b.size);
  return (gap > WORD_GAP || gap < -1) && !a.text.endsWith(" ") ? " " : "";
}

/** Small digits above the line would otherwise turn 10⁶ into 106. */
function textAfter(before: Span, { text, y, size }: Span): string {
  const isRaised = size < 0.9 * before.size && before.y - y > 0.2 * before.size;
  return isRaised && /^[\d+−-]+\s*$/.test(text) ? marked("raised", text) : text;
}

function extend(span: Span, next: Span, text: string): void {
  const { y, size } = next.size > span.size ? next : span;
  const [left, right] = [Math.min(span.left, next.left), Math.max(span.right, next.right)];
  Object.assign(span, { text, left, right, y, size });
}
