export type DecimalMark = "." | ",";

/** A number as people write it, taken apart. */
export interface WrittenNumber {
  isNegative: boolean;
  /** With its points and commas, and no other marks. */
  digits: string;
  exponent: number;
  /** A currency, `%` or nothing. */
  unit: string;
}

const CODES =
  "USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|kr\\.?|zł|Kč";
const CURRENCY = `[A-Z]{0,2}\\p{Sc}|${CODES}`;
/** Spaces and apostrophes can only separate thousands. */
const DIGITS = "\\d{1,3}(?:[\\s'’]\\d{3})+(?:[.,]\\d+)?|[.,]?\\d[\\d.,]*";
const NUMBER = new RegExp(
  `^([-−–+]?)\\s?(${CURRENCY})?\\s?([-−–]?)(${DIGITS})(?:[eE]([-+]?\\d{1,3}))?\\s?(%|${CURRENCY})?(-?)$`,
  "u",
);
/** The whole part is plain, or in groups of three, or grouped as in India. */
const WITH_MARK = {
  ".": /^(?:\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?$/,
  ",": /^(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?$/,
};

/** Undefined for what is no number, or is a code: `007`, `+4930123456`, or an id of 16 digits. */
export function writtenNumber(given: string): WrittenNumber | undefined {
  // Japanese and Chinese keyboards type full-width digits.
  const text = given.replace(/[！-～]+/g, (wide) => wide.normalize("NFKC"));
  const bracketed = /^(\p{Sc}?)\s?\((.+)\)$/u.exec(text);
  const match = NUMBER.exec(bracketed ? `-${bracketed[1]}${bracketed[2]}` : text);
  if (!match) return undefined;
  const [, sign = "", before, innerSign, spaced = "", exponent = 0, after, lastSign] = match;
  const digits = spaced.replace(/[\s'’]/g, "");
  if (/^0\d|^\d{16,}$/.test(digits) || (sign === "+" && /^\d{8,}$/.test(digits))) return undefined;
  if (marksOf(digits).length === 0 || (before && after)) return undefined;
  const isNegative = /[-−–]/.test(`${sign}${innerSign}${lastSign}`);
  return { isNegative, digits, exponent: Number(exponent), unit: before ?? after ?? "" };
}

/** The decimal marks with which the digits make a number. Both fit `12` and `1,234`. */
export function marksOf(digits: string): DecimalMark[] {
  return ([".", ","] as const).filter((mark) => WITH_MARK[mark].test(digits));
}

/** A percentage is its fraction, as in a spreadsheet. */
export function numberValue(written: WrittenNumber, mark: DecimalMark): number {
  const { isNegative, digits, exponent, unit } = written;
  const plain = digits.replaceAll(mark === "." ? "," : ".", "").replace(",", ".");
  return Number(`${isNegative ? "-" : ""}${plain}e${exponent - (unit === "%" ? 2 : 0)}`);
}
