import { stat, truncate } from "node:fs/promises";
import { dialectOf, parseCsv } from "@/lib/tables/csv";
import { findTable, wordsOf, type Table, type TableOptions } from "@/lib/tables/table";
import type { CsvDialect } from "@/lib/tables/workbook";
import { decodeText } from "@/lib/util/decode-text";
import { TO_KEEP_ROWS } from "./file-table";
import { readPart } from "./text-file";

const HEAD_BYTES = 500_000;
const HEAD_ROWS = 500;
const TAIL_BYTES = 64_000;
const TAIL_LINES = 20;

export interface CsvLayout {
  dialect: CsvDialect;
  /** Of the file's first rows. */
  table: Table;
  notes: string[];
}

/** Finds the table in the start of a large UTF-8 file, and cuts totals and notes off its end. */
export async function layOutCsv(file: string, options: TableOptions): Promise<CsvLayout> {
  const head = decodeText(await readPart(file, 0, HEAD_BYTES), "UTF-8");
  const dialect = dialectOf(head);
  // Its last line may be cut, and there are fewer rows than lines if cells hold line breaks.
  const lines = head.split(dialect.newline.slice(-1)).length;
  const first = parseCsv(head, dialect, Math.min(HEAD_ROWS, Math.ceil(lines / 10)));
  const tableOf = (rows: string[][]): Table =>
    findTable({ sheets: [{ name: "", rows }], leftOut: [], dialect }, options);

  const { size } = await stat(file);
  const tail = lastLines(await readPart(file, Math.max(0, size - TAIL_BYTES), TAIL_BYTES), dialect);
  const width = Math.max(...first.map((row) => row.length));
  // A row with too many cells is DuckDB's to refuse, since it knows the number of the line.
  const last = tail.map(({ cells }) => cells.slice(0, width));
  const ends = tableOf([...first, ...last]);
  const cut = tail.slice(Math.max(0, (ends.rows.at(-1) ?? 0) + 1 - first.length));
  await truncate(file, size - cut.reduce((sum, { bytes }) => sum + bytes, 0));
  const leftOut = cut.map(({ cells }) => wordsOf(cells)).filter(Boolean);
  const kept = ends.possibleTotals.flatMap((y) => wordsOf(last[y - first.length]) || []);
  const notes = [
    ...leftOut.map((words) => `Left out at its end, as totals or a note: ${words}.`),
    ...(leftOut.length > 0 ? [TO_KEEP_ROWS] : []),
    ...kept.map((words) => `Counted as data at its end, but labelled like a total: ${words}.`),
  ];
  return { dialect, table: tableOf(first), notes };
}

/** As many as are surely whole rows. Seen from the end, a line may lie inside a quoted cell. */
function lastLines(tail: Buffer, dialect: CsvDialect): { cells: string[]; bytes: number }[] {
  const ending = dialect.newline === "\r" ? /(?<=\r)/ : /(?<=\n)/;
  const lines = tail.toString("latin1").split(ending).slice(1).slice(-TAIL_LINES);
  const start = lines.findLastIndex((line) => line.split('"').length % 2 === 0) + 1;
  return lines.slice(start).map((line) => {
    const text = Buffer.from(line, "latin1").toString().replaceAll("\0", "");
    const [cells = []] = parseCsv(text, { ...dialect, namesSeparator: false });
    return { cells, bytes: line.length };
  });
}
