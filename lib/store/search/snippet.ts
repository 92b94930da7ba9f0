import type { SnippetFragment } from "@/lib/domain/search";
import { required } from "@/lib/util/assert";
import { foldText } from "@/lib/util/fold-text";
import { lastChars, firstChars } from "@/lib/util/text";
import { LETTER, type SearchTerm } from "./terms";

const SNIPPET_CHARS = 200;
const LEAD_CHARS = 40;
/** A long text is folded in overlapping windows, and only one of them character by character. */
const WINDOW = /.{1,500}/gsu;
/** With all that folding joins to it: accents, half-width voicing marks and the parts of a syllable. */
const CHARACTER = /.(?:\p{M}|[\uff9e\uff9f]|[\u1160-\u11ff])*/gsu;

/** Cuts the excerpt around the first of the terms out of a text, and marks every term in it. */
export function snippetMaker(terms: SearchTerm[]): (text: string) => SnippetFragment[] {
  const longestFirst = terms.toSorted((a, b) => b.text.length - a.text.length);
  const pattern = new RegExp(longestFirst.map(patternOf).join("|"), "gv");
  return (whole) => {
    const text = whole.replace(/[\s\p{Cc}]+/gu, " ").trim();
    const marks = firstMarks(text, pattern);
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

function patternOf({ text, place }: SearchTerm): string {
  const literal = text.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&");
  if (place === "anywhere") return literal;
  return `(?<!${LETTER})${literal}${place === "whole" ? `(?!${LETTER})` : ""}`;
}

/** The end of what comes before the first mark, from the start of a word where there is one. */
function leadOf(before: string): string {
  const lead = lastChars(before, LEAD_CHARS);
  return lead === before ? lead : lead.replace(/^\S* /, "");
}

type Range = [from: number, to: number];

/** The first match, and those that follow it closely. */
function firstMarks(text: string, pattern: RegExp): Range[] {
  for (const { 0: window, index } of text.matchAll(WINDOW)) {
    const end = index + window.length;
    const excerpt = text.slice(index, end + SNIPPET_CHARS);
    if (foldText(excerpt).search(pattern) === -1) continue;
    const marks = marksIn(excerpt, pattern).map(([from, to]): Range => [from + index, to + index]);
    if (marks[0] && marks[0][0] < end) return marks;
  }
  return [];
}

/** Folding changes lengths, so each folded character remembers where it came from. */
function marksIn(text: string, pattern: RegExp): Range[] {
  let folded = "";
  const sources: Range[] = [];
  for (const { 0: character, index } of text.matchAll(CHARACTER)) {
    folded +=
      character.length === 1 && character < "\x80" ? character.toLowerCase() : foldText(character);
    while (sources.length < folded.length) sources.push([index, index + character.length]);
  }
  const sourceOf = (at: number): Range => required(sources[at], "a match lies within its text");
  const marks: Range[] = [];
  for (const { 0: match, index } of folded.matchAll(pattern)) {
    const [from] = sourceOf(index);
    const [, to] = sourceOf(index + match.length - 1);
    const last = marks.at(-1);
    if (last && from <= last[1]) last[1] = to;
    else marks.push([from, to]);
  }
  return marks;
}
