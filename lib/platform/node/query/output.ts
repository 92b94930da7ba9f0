import * as fs from "node:fs/promises";
import type { DuckDBConnection } from "@duckdb/node-api";
import { formatBytes } from "@/lib/domain/files";
import type { Cell } from "@/lib/tables/workbook";
import { dateCell, writeCsv } from "@/lib/tables/write";
import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { identifier, literal, type Column } from "./database";
import { OUTPUT_FILE, type QueryJob } from "./job";

/** A workbook is put together in memory. */
const MAX_XLSX_CELLS = 2_000_000;
const WATCH_MS = 100;
const EXACT_TYPE = /^(?:U?(?:TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL\(\d+,(\d+)\))$/;
const FLOAT_TYPE = /^(?:FLOAT|DOUBLE)$/;
/** A spreadsheet would round a number with more digits. */
const MAX_XLSX_NUMBER = 1e15;

interface StoredResult {
  table: string;
  columns: Column[];
  rowCount: number;
}

/** The value as text. A double loses what binary arithmetic has left over, as in 0.1 + 0.2. */
export function textIn({ name, type }: Column): string {
  const column = identifier(name);
  if (type === "DOUBLE") return `printf('%.15g', ${column})`;
  return `${column}${type === "TIMESTAMP WITH TIME ZONE" ? "::TIMESTAMP" : ""}::VARCHAR`;
}

export async function writeOutput(
  database: DuckDBConnection,
  result: StoredResult,
  { format, maxBytes }: NonNullable<QueryJob["output"]>,
): Promise<void> {
  const measure = async (): Promise<void> => {
    if ((await fs.stat(OUTPUT_FILE)).size <= maxBytes) return;
    throw new Problem(413, `The output is over the limit of ${formatBytes(maxBytes)} for a file.`);
  };
  await fs.writeFile(OUTPUT_FILE, "");
  if (format === "xlsx") await writeWorkbook(database, result);
  else if (format === "csv") {
    await fs.appendFile(OUTPUT_FILE, writeCsv([result.columns.map(({ name }) => name)]));
    for await (const rows of cellsOf(database, result, csvCell)) {
      // Only the first line has the byte-order mark before it.
      await fs.appendFile(OUTPUT_FILE, writeCsv(rows).slice(1));
      await measure();
    }
  } else {
    const options = `FORMAT ${format}, USE_TMP_FILE false${format === "json" ? ", ARRAY true" : ""}`;
    const watch = setInterval(() => void measure().catch(() => database.interrupt()), WATCH_MS);
    await database
      .run(`COPY ${result.table} TO ${literal(OUTPUT_FILE)} (${options})`)
      .finally(() => clearInterval(watch))
      .finally(measure);
  }
  await measure();
}

async function writeWorkbook(database: DuckDBConnection, result: StoredResult): Promise<void> {
  const { MAX_XLSX_ROWS, writeXlsx } = await import("@/lib/tables/write-xlsx");
  if (
    result.rowCount >= MAX_XLSX_ROWS ||
    result.rowCount * result.columns.length > MAX_XLSX_CELLS
  ) {
    const limit = `${pluralize(MAX_XLSX_CELLS, "cell")} and ${pluralize(MAX_XLSX_ROWS, "row")}`;
    throw new Problem(413, `An XLSX output holds at most ${limit}. Use .csv or .parquet.`);
  }
  const rows: Cell[][] = [result.columns.map(({ name }) => name)];
  for await (const more of cellsOf(database, result, xlsxCell)) rows.push(...more);
  await fs.writeFile(OUTPUT_FILE, await writeXlsx([{ name: "Result", header: 0, rows }]));
}

async function* cellsOf(
  database: DuckDBConnection,
  { table, columns }: StoredResult,
  cellFor: (type: string) => (text: string) => Cell,
): AsyncGenerator<Cell[][]> {
  const makers = columns.map(({ type }) => cellFor(type));
  const texts = await database.run(`SELECT ${columns.map(textIn).join()} FROM ${table}`);
  for await (const rows of texts.yieldRows()) {
    yield rows.map((row) =>
      row.map((text, x) => (typeof text === "string" ? (makers[x]?.(text) ?? null) : null)),
    );
  }
}

/** Exact numbers go as their digits. As text, -1e-07 would be taken for a formula. */
function csvCell(type: string): (text: string) => Cell {
  return FLOAT_TYPE.test(type) ? numberOrText : String;
}

function xlsxCell(type: string): (text: string) => Cell {
  if (type === "BOOLEAN") return (text) => text === "true";
  if (/^(?:DATE|TIMESTAMP[\w ]*)$/.test(type)) return dateCell;
  if (FLOAT_TYPE.test(type)) return numberOrText;
  const [isNumber, scale = 0] = EXACT_TYPE.exec(type) ?? [];
  if (!isNumber) return String;
  const format = (0).toFixed(Number(scale));
  return (text) => {
    const value = Number(text);
    return Math.abs(value) < MAX_XLSX_NUMBER ? { value, format } : text;
  };
}

/** A spreadsheet has no infinity. */
function numberOrText(text: string): Cell {
  return Number.isFinite(Number(text)) ? Number(text) : text;
}
