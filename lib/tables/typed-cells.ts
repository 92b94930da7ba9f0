import { writtenNumber } from "./numbers";
import { conventionsOf, parseAs, type Spelling, spellingOf } from "./spelling";
import type { Cell } from "./workbook";
import { dateCell } from "./write";

/**
 * A header and rows of text, with real numbers and dates in each column that leaves no doubt. A
 * number keeps its currency or percent sign and its decimals, as its format.
 */
export function typedCells([header = [], ...rows]: string[][]): Cell[][] {
  const columns = header.map((_, x) => rows.map((row) => row[x] ?? ""));
  const conventions = conventionsOf(columns);
  const spellings = columns.map((texts) => {
    // In prose, 1,200 is thousands unless another column says otherwise. 1.200 stays in doubt.
    const usual = texts.some((text) => /\d\.\d/.test(text)) ? undefined : ".";
    return spellingOf(texts, { ...conventions, decimal: conventions.decimal ?? usual });
  });
  return [
    header,
    ...rows.map((row) => spellings.map((spelling, x) => cellOf(row[x] ?? "", spelling))),
  ];
}

function cellOf(text: string, spelling: Spelling): Cell {
  const value = parseAs(spelling, text);
  if ("order" in spelling && typeof value === "string") return dateCell(value);
  const written = writtenNumber(text.trim());
  if (spelling.type !== "number" || typeof value !== "number" || !written) return text;
  if (written.exponent !== 0) return value;
  const [whole = "", decimals = ""] = written.digits.split(spelling.decimal);
  const digits =
    (/\D/.test(whole) ? "#,##0" : "0") + (decimals && `.${"0".repeat(decimals.length)}`);
  const { unit } = written;
  if (unit === "" || unit === "%") return { value, format: digits + unit };
  const isAfter = text.indexOf(unit) > text.search(/\d/);
  return { value, format: isAfter ? `${digits}" ${unit}"` : `"${unit}"${digits}` };
}
