import type { Json } from "@/lib/util/json";

const SIGN = /[-−+]?/u.source;
const CURRENCY = /[A-Z]{0,2}\p{Sc} ?|[A-Z]{3} /u.source;
/** Such as 1,200.50. This is tried first, so 1,200 and 1.200 are read as in English. */
const WITH_POINT = /\d{1,3}(?:[,'\u00a0\u202f]\d{3})+(?:\.\d+)?|\d*\.?\d+/u.source;
/** Such as 1.200,50. */
const WITH_COMMA = /\d{1,3}(?:[.\u00a0\u202f]\d{3})+,\d+|\d+,\d+/u.source;
/** More digits after one of these make it a date, a time or a version. */
const END = /(?![-:/.,]?\d)/u.source;
const AMOUNT = new RegExp(
  `^(${SIGN})(${CURRENCY})?(${SIGN})(?:(${WITH_POINT})|(${WITH_COMMA}))${END} ?(\\p{L}*)`,
  "u",
);

/** They count only after money, since "5 m" may be a length. */
const SCALES = new Map(
  Object.entries({ k: 1e3, m: 1e6, million: 1e6, b: 1e9, bn: 1e9, billion: 1e9 }),
);

/** A number, or the one that a text begins with, as in "$1,200 a month", "-10%" or "9,50 €". */
export function amountIn(value: Json | undefined): number | undefined {
  if (typeof value === "number") return value;
  const match = typeof value === "string" && AMOUNT.exec(value.trimStart());
  if (!match) return undefined;
  const [, signBefore, currency, signAfter, withPoint, withComma = "", unit = ""] = match;
  const digits = withPoint?.replace(/[^\d.]/g, "") ?? withComma.replace(/[^\d,]/g, "");
  const sign = /[-−]/.test(`${signBefore}${signAfter}`) ? -1 : 1;
  const scale = currency ? (SCALES.get(unit.toLowerCase()) ?? 1) : 1;
  return sign * scale * Number(digits.replace(",", "."));
}
