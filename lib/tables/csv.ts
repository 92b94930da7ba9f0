import Papa from "papaparse";
import { Problem } from "@/lib/util/problem";
import type { CsvDialect } from "./workbook";

/** Of two that fit equally well the earlier wins, since commas also occur in words and numbers. */
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLE_ROWS = 200;
const SAMPLE_CHARS = 1_000_000;
const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t]*(?:\r\n?|\n)/i;

/** The start of a file is enough. */
export function dialectOf(text: string): CsvDialect {
  const sample = text.slice(0, SAMPLE_CHARS);
  const newline = /\r\n?|\n/.exec(sample.replace(/"[^"]*"/g, ""))?.[0] ?? "\n";
  const named = SEPARATOR_LINE.exec(sample)?.[1];
  if (named) return { separator: named, newline, namesSeparator: true };
  const fits = SEPARATORS.map((separator) => fitOf(sample, separator));
  const best = Math.max(...fits);
  // A list of one column may still have a comma here and there.
  return { separator: (best >= 0.5 && SEPARATORS[fits.indexOf(best)]) || ",", newline };
}

/** The share of rows that the separator splits into the commonest number of cells. */
function fitOf(sample: string, delimiter: string): number {
  // The fast mode splits the whole text, however few rows are wanted.
  const options = {
    delimiter,
    preview: SAMPLE_ROWS,
    skipEmptyLines: "greedy",
    fastMode: false,
  } as const;
  const { data, errors } = Papa.parse<string[]>(sample, options);
  const widths = new Map<number, number>();
  for (const { length } of data) if (length > 1) widths.set(length, (widths.get(length) ?? 0) + 1);
  const misquoted = new Set(errors.map(({ row }) => row)).size;
  return Math.max(0, Math.max(0, ...widths.values()) - misquoted / 2) / Math.max(1, data.length);
}

/** With `maxRows`, the text may be a file's start, as long as it holds that many whole rows. */
export function parseCsv(text: string, dialect: CsvDialect, maxRows = 0): string[][] {
  const rows: string[][] = [];
  forEachCsvRow(text, dialect, (cells) => rows.push(cells), maxRows);
  if (rows.at(-1)?.join("|") === "") rows.pop();
  return rows;
}

/** For a file whose rows are too many to hold. */
export function forEachCsvRow(
  text: string,
  dialect: CsvDialect,
  visit: (cells: string[], y: number) => void,
  maxRows = 0,
): void {
  let y = 0;
  Papa.parse<string[]>(dialect.namesSeparator ? text.replace(SEPARATOR_LINE, "") : text, {
    delimiter: dialect.separator,
    // Files that were joined or edited elsewhere end their lines in both ways.
    newline: dialect.newline === "\r" ? "\r" : "\n",
    step({ data: cells, errors }, parser) {
      if (errors.length > 0) {
        const way = 'A cell that begins with " must end with one, and double any inside it.';
        throw new Problem(422, `Row ${y + 1} has a quotation mark that is not closed. ${way}`);
      }
      if (cells.at(-1)?.endsWith("\r")) cells.push(cells.pop()?.slice(0, -1) ?? "");
      visit(cells, y++);
      if (y === maxRows) parser.abort();
    },
  });
}

/**
 * Spreadsheets skip whitespace before a formula, and some take the full-width signs too. A negative
 * amount, such as -10%, is no formula.
 */
const FORMULA = /^(?!-\p{Sc}?\d[\d.,]*%?$)(?=[\t\r\n]|[\s\p{Cc}]*[=+\-@＝＋－＠])/u;
/**
 * Where semicolons or tabs separate columns, a cell can begin after one or after a line break, even
 * inside quotes. Prose often has a sign there, so only "=" counts, or a sign that leads to a
 * function or a program.
 */
const FORMULA_AFTER_SEPARATOR = /(?<=[;\t\r\n])(?=[ "]*(?:=|[+\-@][^;\t\r\n]*(?:\w\(|\|)))/g;

/** Puts an apostrophe wherever a spreadsheet that opens a CSV would see a formula begin. */
export function guardFormulas(text: string): string {
  return text.replace(FORMULA_AFTER_SEPARATOR, "'").replace(FORMULA, "'");
}

/** Whether a text could call anything as a formula. `+44 20 7946 0958` and `@name` could not. */
export function mayCall(text: string): boolean {
  return /[=＝|!]/.test(text) || (/[(（]/.test(text) && /\p{L}/u.test(text));
}

/** Cells are written as they are. Whichever separator a spreadsheet expects, none is split. */
export function formatCsv(rows: string[][], { separator, newline }: CsvDialect): string {
  const quotes = (cell: string): boolean => /[;\t]/.test(cell);
  return rows
    .map((row) => Papa.unparse([row], { delimiter: separator, quotes }) + newline)
    .join("");
}
