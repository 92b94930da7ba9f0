import type { MarkedToken, Token, Tokens } from "marked";
import { typedCells } from "@/lib/tables/typed-cells";
import { type Cell, valueOf } from "@/lib/tables/workbook";
import { writeCsv } from "@/lib/tables/write";
import { decodeEntities } from "../markdown/entities";
import { fileOf } from "./save-file";

const XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
const NAMING_COLUMNS = 3;
const SHEET_NAME = "Sheet1";

/** A CSV has the cells as they are written, and an XLSX has real numbers and dates. */
export async function tableFile(table: Tokens.Table, format: "csv" | "xlsx"): Promise<File> {
  const rows = [table.header, ...table.rows].map((row) => row.map(({ tokens }) => wordsOf(tokens)));
  const cells = typedCells(rows);
  const title = rows[0]?.slice(0, NAMING_COLUMNS).filter(Boolean).join(", ") || "Table";
  if (format === "xlsx") return xlsxFile(cells, title);
  // A number such as +5% is no formula.
  const isNumber = (y: number, x: number): boolean => typeof valueOf(cells[y]?.[x]) === "number";
  return fileOf(writeCsv(rows, undefined, isNumber), title, "csv", "text/csv");
}

/** The first row is the header, and each cell keeps the type that it has. */
export async function xlsxFile(rows: Cell[][], title: string): Promise<File> {
  const { writeXlsx } = await import("@/lib/tables/write-xlsx");
  const bytes = await writeXlsx([{ name: SHEET_NAME, header: 0, rows }]);
  return fileOf(new Uint8Array(bytes), title, "xlsx", XLSX_TYPE);
}

function wordsOf(tokens: Token[]): string {
  const words = (tokens as MarkedToken[]).map((token) => {
    if ("tokens" in token && token.tokens) return wordsOf(token.tokens);
    if (token.type === "text") return decodeEntities(token.raw);
    return "text" in token ? token.text : token.raw;
  });
  return words.join("");
}
