// Text and queries are folded alike before the index sees them. It holds trigrams, so it finds any
// substring of three characters or more. Spaces put around a character make a trigram of it.

import { foldText } from "@/lib/util/fold-text";

/** In these scripts one or two characters make a word, and no space need come before it. */
const UNSPACED = ["Han", "Hira", "Kana", "Hang", "Thai", "Laoo", "Khmr", "Mymr"]
  .map((script) => `\\p{scx=${script}}`)
  .join("");
/** A pattern for one character of a word in any other script. */
export const LETTER = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]`;
/** Such a word, or else any one character that shows. */
const UNIT = new RegExp(`${LETTER}+|[^\\s\\p{Cc}]`, "gv");
const SHORT_WORD = new RegExp(`^${LETTER}{1,2}$`, "v");

/** What the index is given for a text: its units, each between spaces. */
export function indexedForm(text: string): string {
  return ` ${unitsOf(foldText(text)).join(" ")} `;
}

/** One word of a query. */
export interface SearchTerm {
  text: string;
  /** Two letters would be found nearly everywhere, so they must begin a word. One must be a word. */
  place: "anywhere" | "start" | "whole";
  /** The term as it appears in the index: three characters or more. */
  phrase: string;
}

/** Splits a query into terms at spaces. No other character has a special meaning. */
export function parseSearchTerms(query: string): SearchTerm[] {
  const words = new Set(foldText(query).match(/[^\s\p{Cc}]+/gu));
  return [...words].map((text) => {
    const phrase = unitsOf(text).join(" ");
    const isSingle = /^.$/u.test(text);
    if (!SHORT_WORD.test(text)) {
      return { text, place: "anywhere", phrase: isSingle ? ` ${phrase} ` : phrase };
    }
    return isSingle
      ? { text, place: "whole", phrase: ` ${phrase} ` }
      : { text, place: "start", phrase: ` ${phrase}` };
  });
}

function unitsOf(folded: string): string[] {
  return folded.match(UNIT) ?? [];
}
