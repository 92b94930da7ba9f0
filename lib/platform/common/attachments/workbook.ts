import { dateToSerial } from "hucre";
import { readXlsx, type Cell, type CellValue, type Sheet } from "hucre/xlsx";
import { format } from "numfmt";
import Papa from "papaparse";
import { errorMessage, Problem } from "@/lib/util/problem";

/** This built-in format has no order of its own: it follows the reader's country. */
const SHORT_DATE = /^m\/d\/(yy){1,2}\b/;

/** The reader refuses a whole workbook for one sheet that is not a grid, such as a chart's. */
const NOT_A_GRID = /missing worksheet file for sheet "(.*)"$/s;

/** Every sheet as CSV, with each value as the spreadsheet shows it. */
export async function textOfWorkbook(bytes: Uint8Array, skipped: string[] = []): Promise<string> {
  try {
    const { sheets } = await readXlsx(bytes, {
      readStyles: true,
      sheets: ({ name }) => !skipped.includes(name),
    });
    const notes = skipped.map(
      (name) => `[Sheet ${JSON.stringify(name)} has no cells to read. It may be a chart.]\n`,
    );
    return [...sheets.map(textOfSheet), ...notes].join("\n");
  } catch (error) {
    const name = NOT_A_GRID.exec(errorMessage(error))?.[1];
    return name === undefined ? explainSpan(error) : textOfWorkbook(bytes, [...skipped, name]);
  }
}

/** One formatted cell in a far corner is enough to pass the reader's limit. */
function explainSpan(error: unknown): never {
  if (!/ spans \d+ rows /.test(errorMessage(error))) throw error;
  const way = "Delete its unused rows and columns, or save it as CSV.";
  throw new Problem(422, `A sheet spans more than 20 million cells. ${way}`);
}

function textOfSheet({ name, rows, cells, hidden, veryHidden }: Sheet): string {
  const shown = rows
    .map((row, y) => Array.from(row, (value, x) => formatCell(value, cells?.get(`${y},${x}`))))
    .filter((row) => row.some(Boolean));
  const width = shown.reduce((most, row) => Math.max(most, row.findLastIndex(Boolean) + 1), 0);
  const table = shown.map((row) => Array.from({ length: width }, (_, column) => row[column]));
  const heading = `[Sheet ${JSON.stringify(name)}${hidden || veryHidden ? ", hidden" : ""}]`;
  return `${heading}\n${Papa.unparse(table, { newline: "\n" })}\n`;
}

function formatCell(value: CellValue, cell: Cell | undefined): string {
  // A formula that no spreadsheet has worked out yet has no value to show.
  if (value === null) return cell?.formula ? `=${cell.formula}` : "";
  if (typeof value === "string") return value.trim();
  const pattern = cell?.style?.numFmt?.replace(SHORT_DATE, "yyyy-mm-dd") ?? "General";
  const number = value instanceof Date ? dateToSerial(value) : value;
  // With no format of its own, a long number such as a barcode would lose its digits.
  if (pattern === "General" && Number.isInteger(number)) return String(number);
  return format(pattern, number, { throws: false, invalid: String(number) }).trim();
}
