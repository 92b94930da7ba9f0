// anydoc reads a document's structure well, but drops comments and page headers, and flattens
// superscripts and tracked changes. So each format first writes those into the document's own text.

/** A document as anydoc should read it. */
export interface MarkedDocument {
  bytes: Uint8Array;
  leftOut: string[];
  /** The texts of its page headers and footers. */
  margins?: Margins;
}

export interface Margins {
  headers: string[];
  footers: string[];
}

/** What opens and closes each kind of text. Unicode keeps U+FDD0 to U+FDEF for a program's own use. */
export const MARKS = {
  raised: ["\uFDD0", "\uFDD1"],
  lowered: ["\uFDD2", "\uFDD3"],
  deleted: ["<del>", "</del>"],
  inserted: ["<ins>", "</ins>"],
} as const;
export type Mark = keyof typeof MARKS;

const PLAIN = "0123456789+-−=()";
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾";
const LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎";
/** These read the same on the line: the ending of "1st", and signs such as ® and †. */
const NEEDS_NO_MARK = /^(st|nd|rd|th|[^\p{L}\p{N}+−-]*)$/u;

export function marked(mark: Mark, text: string): string {
  return MARKS[mark].join(text);
}

export function commentNote(author: string | undefined, text: string): string {
  return ` [Comment${author ? ` by ${author}` : ""}: ${text.trim()}]`;
}

export function slideLabel(number: number, isHidden = false): string {
  return `[Slide ${number}${isHidden ? ", hidden" : ""}]`;
}

/** Joins the neighbours that have one mark, and writes 10⁶, H₂O, or x^(a) where Unicode cannot. */
export function resolveMarks(text: string): string {
  return text
    .replace(/\uFDD1\uFDD0|\uFDD3\uFDD2|<\/(del|ins)><\1>/g, "")
    .replace(/\uFDD0([^\uFDD0-\uFDD3]*)\uFDD1/g, (_, words: string) => shifted(words, RAISED, "^"))
    .replace(/\uFDD2([^\uFDD0-\uFDD3]*)\uFDD3/g, (_, words: string) => shifted(words, LOWERED, "_"))
    .replace(/[\uFDD0-\uFDD3]/g, "");
}

function shifted(text: string, signs: string, prefix: string): string {
  const words = text.trim();
  if (NEEDS_NO_MARK.test(words)) return text;
  const inUnicode = Array.from(words, (character) => signs[PLAIN.indexOf(character)]);
  const written = inUnicode.every(Boolean) ? inUnicode.join("") : `${prefix}(${words})`;
  return text.replace(words, () => written);
}
