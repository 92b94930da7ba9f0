import { writeXlsx as write, type Cell as XlsxCell, type WriteSheet } from "hucre/xlsx";
import { Problem } from "@/lib/util/problem";
import { firstChars, pluralize } from "@/lib/util/text";
import { displayText } from "./cell-text";
import { detailsOf, valueOf, type Cell, type CellValue } from "./workbook";
import { fitCell, type OutputSheet } from "./write";

export const MAX_XLSX_ROWS = 1_048_576;
const MAX_NAME_CHARS = 31;
const MEASURED_ROWS = 200;
const COLUMN_CHARS = { least: 8, most: 60 };

/** Numbers and dates are real, and text is text whatever it begins with. */
export async function writeXlsx(sheets: OutputSheet[]): Promise<Uint8Array> {
  if (sheets.some(({ rows }) => rows.length > MAX_XLSX_ROWS)) {
    throw new Problem(413, `An XLSX sheet holds ${pluralize(MAX_XLSX_ROWS, "row")}. Use CSV.`);
  }
  return write({ sheets: sheets.map(sheetToWrite) });
}

function sheetToWrite({ name, hidden, rows, merges, header = -1 }: OutputSheet): WriteSheet {
  const cells = new Map<string, Partial<XlsxCell>>();
  for (const [y, row] of rows.entries()) {
    for (const [x, cell] of row.entries()) {
      const isDetailed = typeof cell === "object" && cell !== null;
      if (isDetailed || y === header) cells.set(`${y},${x}`, cellToWrite(cell, y === header));
    }
  }
  return {
    name: firstChars(name.replace(/[\\/?*:[\]]|^'|'$/g, " ").trim(), MAX_NAME_CHARS) || "Sheet1",
    hidden,
    rows: rows.map((row) => row.map(valueToWrite)),
    cells,
    columns: widthsOf(rows.slice(Math.max(0, header), header + MEASURED_ROWS)),
    merges: merges?.map(({ top, left, bottom, right }) => {
      return { startRow: top, startCol: left, endRow: bottom, endCol: right };
    }),
    freezePane: header >= 0 ? { rows: header + 1 } : undefined,
  };
}

function valueToWrite(cell: Cell): CellValue {
  const value = valueOf(cell);
  if (typeof value !== "string") return value;
  // XLSX writes a control character as _x0001_, and the library leaves look-alikes unescaped.
  return fitCell(value).replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_");
}

function cellToWrite(cell: Cell, isHeader: boolean): Partial<XlsxCell> {
  const { format, formula, link, comment, isStruck } = detailsOf(cell);
  const value = valueToWrite(cell);
  return {
    value,
    style: {
      numFmt: format,
      font: isHeader || isStruck ? { bold: isHeader, strikethrough: isStruck } : undefined,
    },
    ...(formula && { formula, formulaResult: value }),
    ...(link && {
      hyperlink: link.startsWith("#") ? { target: "", location: link.slice(1) } : { target: link },
    }),
    ...(comment && { comment: { text: comment } }),
  };
}

/** Too narrow a column shows its dates and numbers as ####. */
function widthsOf(rows: Cell[][]): { width: number }[] {
  const count = Math.max(0, ...rows.map((row) => row.length));
  return Array.from({ length: count }, (_, x) => {
    const longest = Math.max(COLUMN_CHARS.least, ...rows.map((row) => displayText(row[x]).length));
    return { width: Math.min(longest, COLUMN_CHARS.most) + 2 };
  });
}
