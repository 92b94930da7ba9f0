import type { SnippetFragment } from "@/lib/domain/search";
import { findMarks, searchPattern } from "@/lib/util/search-marks";
import type { SearchTerm } from "@/lib/util/search-terms";
import { lastChars, firstChars } from "@/lib/util/text";

const SNIPPET_CHARS = 200;
const LEAD_CHARS = 40;

/** Cuts the excerpt around the first of the terms out of a text, and marks every term in it. */
export function snippetMaker(terms: SearchTerm[]): (text: string) => SnippetFragment[] {
  const pattern = searchPattern(terms);
  return (whole) => {
    const text = whole.replace(/[\s\p{Cc}]+/gu, " ").trim();
    const [marks = []] = findMarks(text, pattern);
    const [first, firstEnd] = marks[0] ?? [0, 0];
    const start = first - leadOf(text.slice(0, first)).length;
    const end = Math.max(firstEnd, start + firstChars(text.slice(start), SNIPPET_CHARS).length);
    const inside = marks.filter(([, to]) => to <= end).flat();
    const edges = [start, ...inside, end];
    const pieces = edges.slice(1).map((edge, at) => text.slice(edges[at], edge));
    if (start > 0) pieces[0] = `…${pieces[0]}`;
    if (end < text.length) pieces[pieces.length - 1] += "…";
    return pieces
      .map((piece, at) => ({ text: piece, marked: at % 2 === 1 }))
      .filter((fragment) => fragment.text !== "");
  };
}

/** The end of what comes before the first mark, from the start of a word where there is one. */
function leadOf(before: string): string {
  const lead = lastChars(before, LEAD_CHARS);
  return lead === before ? lead : lead.replace(/^\S* /, "");
}
