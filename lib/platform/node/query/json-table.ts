import { stat } from "node:fs/promises";
import type { DuckDBConnection } from "@duckdb/node-api";
import { encodingNotes } from "@/lib/tables/read";
import { columnsOf, identifier, literal, rowsOf } from "./database";
import { MAX_SCALE, numberType, type FileTable } from "./file-table";
import { rewriteAsUtf8 } from "./text-file";

/** JSON or JSON Lines, with what is nested kept as structs and lists. */
export async function readJsonTable(database: DuckDBConnection, file: string): Promise<FileTable> {
  const notes = encodingNotes(await rewriteAsUtf8(file));
  const { size } = await stat(file);
  // By default DuckDB takes its columns from the first rows, and guesses at 01-02-2024.
  const options = `sample_size = -1, dateformat = 'iso', timestampformat = 'iso', maximum_object_size = ${size + 1}`;
  const source = `FROM read_json(${literal(file)}, ${options})`;
  const columns = await columnsOf(database, source);
  const doubles = columns
    .filter(({ type }) => type === "DOUBLE")
    .map(({ name }) => identifier(name));
  if (doubles.length === 0) return { select: source, notes };

  const measures = doubles.map((name) => `max(${scaleIn(name)}), max(abs(${name}))`);
  const [found = []] = await rowsOf<number[]>(database, `SELECT ${measures.join()} ${source}`);
  const casts = doubles.map((name, x) => {
    const [scale = 0, largest = 0] = found.slice(x * 2);
    return `${name}::${numberType(scale, largest)} AS ${name}`;
  });
  return { select: `SELECT * REPLACE (${casts.join()}) ${source}`, notes };
}

function scaleIn(column: string): string {
  const cases = Array.from(
    { length: MAX_SCALE + 1 },
    (_, scale) => `WHEN round(${column}, ${scale}) IS NOT DISTINCT FROM ${column} THEN ${scale}`,
  );
  return `CASE ${cases.join(" ")} ELSE ${MAX_SCALE + 1} END`;
}
