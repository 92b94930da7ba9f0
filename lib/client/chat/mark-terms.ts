import { findMarks, type Mark, searchPattern } from "@/lib/util/search-marks";
import { parseSearchTerms } from "@/lib/util/search-terms";

/** Its look is in `globals.css`. */
const HIGHLIGHT = "found";
const MAX_MARKS = 500;

/** A text node, and where it begins in the text of the whole element. */
interface Piece {
  node: Node;
  start: number;
}

/**
 * Marks a query's terms in these elements until the signal aborts, and returns the first mark. The
 * browser paints the marks, so the elements stay as React made them.
 */
export function markTerms(
  elements: Element[],
  query: string,
  signal: AbortSignal,
): Range | undefined {
  const terms = parseSearchTerms(query);
  if (signal.aborted || terms.length === 0) return undefined;
  const pattern = searchPattern(terms);
  const highlight = new Highlight();
  const mark = (): Range | undefined => {
    const ranges = elements.flatMap((element) => rangesIn(element, pattern));
    highlight.clear();
    for (const range of ranges) highlight.add(range);
    return ranges[0];
  };
  // Code is coloured, and mentions are drawn, after a message first appears.
  const changes = new MutationObserver(mark);
  for (const element of elements) changes.observe(element, { subtree: true, childList: true });
  CSS.highlights.set(HIGHLIGHT, highlight);
  signal.addEventListener("abort", () => {
    changes.disconnect();
    CSS.highlights.delete(HIGHLIGHT);
  });
  return mark();
}

function rangesIn(element: Element, pattern: RegExp): Range[] {
  const { text, pieces } = textIn(element);
  const ranges: Range[] = [];
  for (const marks of findMarks(text, pattern)) {
    if (ranges.push(...marks.flatMap((mark) => rangeOf(mark, pieces))) >= MAX_MARKS) break;
  }
  return ranges;
}

function rangeOf([from, to]: Mark, pieces: Piece[]): Range | [] {
  const first = pieces.findLast(({ start }) => start <= from);
  const last = pieces.findLast(({ start }) => start < to);
  if (!first || !last) return [];
  const range = new Range();
  range.setStart(first.node, from - first.start);
  range.setEnd(last.node, to - last.start);
  return range;
}

/** A line break is put before each block, so that words in two of them do not run together. */
function textIn(element: Element): { text: string; pieces: Piece[] } {
  let text = "";
  const pieces: Piece[] = [];
  const walker = document.createTreeWalker(element);
  for (let node; (node = walker.nextNode());) {
    if (node instanceof Text) {
      pieces.push({ node, start: text.length });
      text += node.data;
    } else if (node instanceof Element && startsLine(node)) text += "\n";
  }
  return { text, pieces };
}

function startsLine(element: Element): boolean {
  return element.matches("br") || getComputedStyle(element).display !== "inline";
}
