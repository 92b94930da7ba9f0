import { format, getFormatInfo } from "numfmt";
import { detailsOf, type Cell } from "./workbook";

const SHOWN = { throws: false, invalid: "", overflow: "" } as const;
const MAX_CACHED_FORMATS = 1_000;

/** What a number format says that its numbers mean. */
export interface FormatMeaning {
  kind: "number" | "percent" | "code" | "date" | "time" | "duration";
  /** Such as a currency's sign. */
  before: string;
  after: string;
}

const meanings = new Map<string, FormatMeaning>();

export function meaningOf(pattern: string): FormatMeaning {
  const known = meanings.get(pattern);
  if (known) return known;
  if (meanings.size === MAX_CACHED_FORMATS) meanings.clear();
  const meaning = readFormat(pattern);
  meanings.set(pattern, meaning);
  return meaning;
}

function readFormat(pattern: string): FormatMeaning {
  const { type, isDate, scale, maxDecimals } = getFormatInfo(pattern);
  const bare = { before: "", after: "" };
  if (/\[(h+|m+|s+)\]/i.test(pattern)) return { ...bare, kind: "duration" };
  if (isDate) return { ...bare, kind: type === "time" ? "time" : "date" };
  if (type === "percent") return { kind: "percent", before: "", after: "%" };
  const one = format(pattern, 1, SHOWN).trim();
  // Postcodes and telephone numbers, whose zeros and dashes belong to them.
  if (maxDecimals === 0 && type !== "scientific" && type !== "fraction" && /0\D*1$/.test(one)) {
    return { ...bare, kind: "code" };
  }
  const [, before = "", after = ""] = /^(\D*)\d(?:[\d.,]*\d)?(\D*)$/.exec(one) ?? [];
  // The "k" of a number that is shown in thousands is not true of the whole number.
  return { kind: "number", before: before.trim(), after: scale === 1 ? after : "" };
}

/** A cell's true value: never rounded or scaled, with its unit, and a date as `2024-03-01`. */
export function cellText(cell: Cell | undefined): string {
  if (typeof cell === "string") return cell;
  const { value, format: pattern, formula } = detailsOf(cell);
  if (value === null) return formula ? `=${formula}` : "";
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value === "string") return value;
  if (!pattern) return digitsOf(value);
  const { kind, before, after } = meaningOf(pattern);
  if (kind === "number" || kind === "percent") {
    const digits = digitsOf(Math.abs(kind === "percent" ? value * 100 : value));
    return `${value < 0 ? "-" : ""}${before}${digits}${after}`;
  }
  if (kind === "code") {
    return Number.isInteger(value) && value >= 0 ? displayText(cell) : digitsOf(value);
  }
  return format(timePattern(kind, value), value, SHOWN) || digitsOf(value);
}

function timePattern(kind: "date" | "time" | "duration", days: number): string {
  const milliseconds = Math.round(days * 86_400_000);
  const seconds = milliseconds % 1_000 === 0 ? "ss" : "ss.000";
  if (kind === "duration" || days < 0) return `[h]:mm:${seconds}`;
  if (days < 1) return `hh:mm:${seconds}`;
  return milliseconds % 86_400_000 === 0 ? "yyyy-mm-dd" : `yyyy-mm-dd hh:mm:${seconds}`;
}

/** Spreadsheets keep 15 digits. Any more are left over from binary arithmetic. */
function digitsOf(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
}

/** A cell as a spreadsheet shows it. A minus that only a colour would show is written out. */
export function displayText(cell: Cell | undefined): string {
  const { value, format: pattern } = detailsOf(cell);
  if (typeof value !== "number" || !pattern) return cellText(cell);
  const shown = format(pattern, value, SHOWN).trim() || digitsOf(value);
  return value < 0 && !/[-−(▲△]/.test(shown) ? `-${shown}` : shown;
}
