// Text and queries are folded alike before the index sees them. It holds trigrams, so it finds any
// substring of three characters or more. Spaces put around a character make a trigram of it.

import { foldText } from "./fold-text";

/** In these scripts one or two characters make a word, and no space need come before it. */
const UNSPACED = ["Han", "Hira", "Kana", "Hang", "Thai", "Laoo", "Khmr", "Mymr"]
  .map((script) => `\\p{scx=${script}}`)
  .join("");
/** A pattern for one character of a word in any other script. */
export const LETTER = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]`;
/** Such a word, or else any one character that shows. */
const UNIT = new RegExp(`${LETTER}+|[^\\s\\p{Cc}]`, "gv");
const SHORT_WORD = new RegExp(`^${LETTER}{1,2}$`, "v");
const WORD = /[^\s\p{Cc}]+/gu;
/** Straight quotation marks, or the curly ones that a phone types, around whole words. */
const QUOTED = /(?<!\S)["“„]([^"“”„]+)["“”](?!\S)/gu;

/** What the index is given for a text: its units, each between spaces. */
export function indexedForm(text: string): string {
  return ` ${unitsOf(foldText(text)).join(" ")} `;
}

/** One word of a query, or one phrase. */
export interface SearchTerm {
  text: string;
  /** Two letters would be found nearly everywhere, so they must begin a word. One letter, or a phrase, must be whole. */
  place: "anywhere" | "start" | "whole";
  /** The term as it appears in the index: three characters or more. */
  phrase: string;
}

/** Splits a query at the spaces outside quotation marks. Nothing else has a special meaning. */
export function parseSearchTerms(query: string): SearchTerm[] {
  const folded = foldText(query);
  const phrases = [...folded.matchAll(QUOTED)].flatMap(
    ([, inside]) => inside?.match(WORD)?.join(" ") ?? [],
  );
  const words = new Set(folded.replace(QUOTED, "").match(WORD));
  return [...phrases.map(wholeTerm), ...[...words].map(wordTerm)];
}

function wholeTerm(text: string): SearchTerm {
  return { text, place: "whole", phrase: ` ${unitsOf(text).join(" ")} ` };
}

function wordTerm(text: string): SearchTerm {
  if (/^.$/u.test(text)) return wholeTerm(text);
  const phrase = unitsOf(text).join(" ");
  return SHORT_WORD.test(text)
    ? { text, place: "start", phrase: ` ${phrase}` }
    : { text, place: "anywhere", phrase };
}

function unitsOf(folded: string): string[] {
  return folded.match(UNIT) ?? [];
}
