/** Accents, the optional vowel points of Hebrew and Arabic, and characters that draw nothing. */
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\p{DI}/gu;
/** Letters that Unicode does not take apart, and Greek's second form of sigma. */
const VARIANTS: Record<string, string> = {
  ς: "σ",
  ß: "ss",
  ø: "o",
  ł: "l",
  đ: "d",
  æ: "ae",
  œ: "oe",
};
const VARIANT = new RegExp(`[${Object.keys(VARIANTS).join("")}]`, "g");
/** Normalising takes time with the square of the marks on one letter. No script needs 30. */
const PILED_MARKS = /([\p{M}\p{DI}\uff9e\uff9f]{30})[\p{M}\p{DI}\uff9e\uff9f]+/gu;

/** Without letter case, accents or differences of width. */
export function foldText(text: string): string {
  return text
    .toWellFormed()
    .replace(PILED_MARKS, "$1")
    .normalize("NFKD")
    .replace(IGNORED, "")
    .toUpperCase()
    .toLowerCase()
    .replace(VARIANT, (letter) => VARIANTS[letter] ?? letter)
    .normalize("NFC");
}

/** Whether each word of a query is some part of a text. */
export function containsAllWords(text: string, query: string): boolean {
  const folded = foldText(text);
  return foldText(query)
    .split(/\s+/)
    .every((word) => folded.includes(word));
}
