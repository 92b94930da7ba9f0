import type { Cell } from "@/lib/tables/workbook";
import { dateCell, writeCsv } from "@/lib/tables/write";
import type { Json } from "@/lib/util/json";
import { fileOf } from "../downloads/save-file";
import { xlsxFile } from "../downloads/table-files";
import { cellText, type ResultColumn, type ResultRow } from "./result-table";

export type ResultFormat = "csv" | "xlsx" | "json";

export async function resultsFile(
  rows: ResultRow[],
  columns: ResultColumn[],
  title: string,
  format: ResultFormat,
): Promise<File> {
  if (format === "csv") return fileOf(resultsAsCsv(rows, columns), title, format, "text/csv");
  if (format === "json") return fileOf(resultsAsJson(rows), title, format, "application/json");
  return xlsxFile(cellsOf(rows, columns, dateCell), title);
}

export function resultsAsCsv(rows: ResultRow[], columns: ResultColumn[]): string {
  return writeCsv(cellsOf(rows, columns, (text) => text));
}

function cellsOf(
  rows: ResultRow[],
  columns: ResultColumn[],
  fromText: (text: string) => Cell,
): Cell[][] {
  const cellOf = (value: Json | undefined): Cell =>
    typeof value === "number" ? value : fromText(cellText(value));
  const lines = rows.map((row) => columns.map(({ valueOf }) => cellOf(valueOf(row))));
  return [columns.map(({ name }) => name), ...lines];
}

export function resultsAsJson(rows: ResultRow[]): string {
  const children = rows.map(({ card: { id, parentId, label, status, error }, found }) => {
    return { id, parentId, label, status, error, result: found?.result ?? null };
  });
  return `${JSON.stringify(children, null, 2)}\n`;
}
