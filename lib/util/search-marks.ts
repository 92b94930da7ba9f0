import { required } from "./assert";
import { foldText } from "./fold-text";
import { LETTER, type SearchTerm } from "./search-terms";

/** A long text is folded in overlapping windows, and only those with a match character by character. */
const WINDOW = /.{1,500}/gsu;
/** With all that folding joins to it: accents, half-width voicing marks and the parts of a syllable. */
const CHARACTER = /.(?:\p{M}|[\uff9e\uff9f]|[\u1160-\u11ff])*/gsu;
/** No term is longer, so none is cut in two. */
const OVERLAP_CHARS = 200;
const WORD_EDGE = `(?!(?<=${LETTER})${LETTER})`;

/** Where a term is in a text. */
export type Mark = [from: number, to: number];

export function searchPattern(terms: SearchTerm[]): RegExp {
  const longestFirst = terms.toSorted((a, b) => b.text.length - a.text.length);
  return new RegExp(longestFirst.map(patternOf).join("|"), "gv");
}

function patternOf({ text, place }: SearchTerm): string {
  const literal = text.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&").replaceAll(" ", "\\s+");
  if (place === "anywhere") return literal;
  return WORD_EDGE + literal + (place === "whole" ? WORD_EDGE : "");
}

/** For each window in which a match begins, its matches and those that follow them closely. */
export function* findMarks(text: string, pattern: RegExp): Generator<Mark[], void> {
  for (const { 0: window, index } of text.matchAll(WINDOW)) {
    const end = index + window.length;
    const excerpt = text.slice(index, end + OVERLAP_CHARS);
    if (foldText(excerpt).search(pattern) === -1) continue;
    const marks = marksIn(excerpt, pattern).map(([from, to]): Mark => [from + index, to + index]);
    if (marks[0] && marks[0][0] < end) yield marks;
  }
}

/** Folding changes lengths, so each folded character remembers where it came from. */
function marksIn(text: string, pattern: RegExp): Mark[] {
  let folded = "";
  const sources: Mark[] = [];
  for (const { 0: character, index } of text.matchAll(CHARACTER)) {
    folded +=
      character.length === 1 && character < "\x80" ? character.toLowerCase() : foldText(character);
    while (sources.length < folded.length) sources.push([index, index + character.length]);
  }
  const sourceOf = (at: number): Mark => required(sources[at], "a match lies within its text");
  const marks: Mark[] = [];
  for (const { 0: match, index } of folded.matchAll(pattern)) {
    const [from] = sourceOf(index);
    const [, to] = sourceOf(index + match.length - 1);
    const last = marks.at(-1);
    if (last && from <= last[1]) last[1] = to;
    else marks.push([from, to]);
  }
  return marks;
}
