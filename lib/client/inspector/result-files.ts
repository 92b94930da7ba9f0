import type { Cell } from "@/lib/tables/workbook";
import { writeCsv } from "@/lib/tables/write";
import type { Json } from "@/lib/util/json";
import { cellText, type ResultColumn, type ResultRow } from "./result-table";

export function resultsAsCsv(rows: ResultRow[], columns: ResultColumn[]): string {
  const lines = rows.map((row) => columns.map(({ valueOf }) => cellOf(valueOf(row))));
  return writeCsv([columns.map(({ name }) => name), ...lines]);
}

function cellOf(value: Json | undefined): Cell {
  return typeof value === "number" ? value : cellText(value);
}

export function resultsAsJson(rows: ResultRow[]): string {
  const children = rows.map(({ card: { id, parentId, label, status, error }, found }) => {
    return { id, parentId, label, status, error, result: found?.result ?? null };
  });
  return `${JSON.stringify(children, null, 2)}\n`;
}
