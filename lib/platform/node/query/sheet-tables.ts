import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { DuckDBConnection } from "@duckdb/node-api";
import { cellText } from "@/lib/tables/cell-text";
import { readWorkbook } from "@/lib/tables/read";
import { recordsOf, type Records } from "@/lib/tables/records";
import { findTable, type Table } from "@/lib/tables/table";
import type { ReadingOptions } from "@/lib/tools/query/engine";
import { identifier } from "./database";
import {
  doubtNotes,
  missingNotes,
  shortRowNotes,
  sqlTypeOf,
  TO_KEEP_ROWS,
  type FileTable,
} from "./file-table";

/** Workbooks and small CSV files, which are read whole. Each stays in the database, by content. */
export class SheetTables {
  private readonly known = new Map<string, FileTable>();

  constructor(private readonly database: DuckDBConnection) {}

  async read(file: string, options: ReadingOptions): Promise<FileTable> {
    const bytes = await readFile(file);
    const key = createHash("sha256").update(bytes).update(JSON.stringify(options)).digest("hex");
    const table = this.known.get(key) ?? (await this.parse(bytes, options, `sheet_${key}`));
    this.known.set(key, table);
    return table;
  }

  private async parse(bytes: Buffer, options: ReadingOptions, name: string): Promise<FileTable> {
    const workbook = await readWorkbook(bytes);
    const table = findTable(workbook, options);
    const short = workbook.dialect ? shortRowNotes(shortRows(table)) : [];
    if (options.missing) clearCells(table, options.missing);
    const records = recordsOf(workbook, table, options);
    const missing = records.columns.flatMap((column, x) => {
      const index = table.columns[x]?.index ?? x;
      const empty = table.rows.filter((_, y) => records.rows[y]?.[x] === null);
      return missingNotes(
        column,
        empty.map((y) => cellText(table.sheet.rows[y]?.[index])),
      );
    });
    return {
      select: await this.store(name, records),
      notes: [
        ...workbook.leftOut,
        ...table.notes,
        ...(table.skipsRows ? [TO_KEEP_ROWS] : []),
        ...short,
        ...missing,
        ...doubtNotes(records.columns),
      ],
    };
  }

  private async store(table: string, { columns, rows }: Records): Promise<string> {
    const stored = columns.map(({ type }, x) => `c${x} ${type === "number" ? "DOUBLE" : "TEXT"}`);
    await this.database.run(`CREATE OR REPLACE TABLE ${table} (${stored.join()})`);
    const appender = await this.database.createAppender(table);
    for (const row of rows) {
      for (const value of row) {
        if (value === null) appender.appendNull();
        else if (typeof value === "number") appender.appendDouble(value);
        else appender.appendVarchar(String(value));
      }
      appender.endRow();
    }
    appender.closeSync();
    const typed = columns.map(({ name, type }, x) => {
      const values = rows.map((row) => row[x]);
      return `c${x}::${sqlTypeOf(type, values)} AS ${identifier(name)}`;
    });
    return `SELECT ${typed.join()} FROM main.${table}`;
  }
}

export function shortRows({ sheet, columns, rows }: Table): number[] {
  const last = columns.at(-1)?.index ?? 0;
  return rows.filter((y) => (sheet.rows[y]?.length ?? 0) <= last);
}

function clearCells({ sheet, rows }: Table, words: string[]): void {
  for (const y of rows) {
    const cells = sheet.rows[y] ?? [];
    sheet.rows[y] = cells.map((cell) => (words.includes(cellText(cell).trim()) ? null : cell));
  }
}
