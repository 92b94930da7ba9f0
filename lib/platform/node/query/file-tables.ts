import { stat } from "node:fs/promises";
import type { DuckDBConnection } from "@duckdb/node-api";
import { formatBytes } from "@/lib/domain/files";
import { encodingNotes, isSpreadsheet } from "@/lib/tables/read";
import type { ReadingOptions } from "@/lib/tools/query/engine";
import { decodeText, encodingOf } from "@/lib/util/decode-text";
import { errorMessage, Problem } from "@/lib/util/problem";
import { layOutCsv } from "./csv-layout";
import { literal } from "./database";
import { evenOutRows } from "./even-rows";
import { TO_KEEP_ROWS, type FileTable } from "./file-table";
import type { QueryLimits } from "./job";
import { readJsonTable } from "./json-table";
import { LargeCsvTables } from "./large-csv";
import { SheetTables, shortRows } from "./sheet-tables";
import { readPart, rewriteAsUtf8 } from "./text-file";

const OPENING_BYTES = 64_000;
const JSON_OPENING = /^\s*(?:\{\s*["}]|\[\s*[[\]{"])/;

/** Makes a table of any file. Its content tells how. */
export class FileTables {
  private readonly sheets: SheetTables;
  private readonly large: LargeCsvTables;

  constructor(
    private readonly database: DuckDBConnection,
    private readonly limits: QueryLimits,
  ) {
    this.sheets = new SheetTables(database);
    this.large = new LargeCsvTables(database);
  }

  endQuery(): void {
    this.large.forget();
  }

  async read(file: string, options: ReadingOptions): Promise<FileTable> {
    const opening = await readPart(file, 0, OPENING_BYTES);
    if (opening.toString("latin1", 0, 5) === "PAR1\x15") {
      return { select: `FROM read_parquet(${literal(file)})`, notes: [] };
    }
    if (isSpreadsheet(opening)) return this.sheets.read(file, options);
    if (JSON_OPENING.test(decodeText(opening))) return readJsonTable(this.database, file);
    const { size } = await stat(file);
    if (size <= this.limits.smallCsvBytes) return this.sheets.read(file, options);
    const encoding = encodingOf(opening) === "UTF-8" ? undefined : await rewriteAsUtf8(file);
    return this.readLargeCsv(file, options, encoding);
  }

  /** `encoding` is what the file had, if it has been rewritten. */
  private async readLargeCsv(
    file: string,
    options: ReadingOptions,
    encoding?: string,
    isEvenedOut = false,
  ): Promise<FileTable> {
    const layout = await layOutCsv(file, options);
    const notes = [...encodingNotes(encoding ?? "UTF-8"), ...layout.notes];

    const readIrregular = async (why: string): Promise<FileTable> => {
      const { irregularCsvBytes } = this.limits;
      if ((await stat(file)).size <= irregularCsvBytes) {
        return withNotes(notes, await this.sheets.read(file, options));
      }
      if (!isEvenedOut) {
        const actual = encoding ?? (await rewriteAsUtf8(file));
        const earlier = [...layout.notes, ...evenOutRows(file, layout)];
        return withNotes(earlier, await this.readLargeCsv(file, options, actual, true));
      }
      const rule = `A CSV file of over ${formatBytes(irregularCsvBytes)} must hold only rows of data.`;
      throw new Problem(422, `${rule} ${why}\n${TO_KEEP_ROWS} Then filter them in SQL.`);
    };
    const recover = async (error: string): Promise<FileTable | undefined> => {
      if (!error.includes(`file = ${file}`)) return undefined;
      const actual = encoding ?? (await rewriteAsUtf8(file));
      if (encoding || actual === "UTF-8") return readIrregular(causeOf(error));
      return withNotes(layout.notes, await this.readLargeCsv(file, options, actual));
    };
    const recovering = (table: FileTable): FileTable => ({
      ...withNotes(notes, table),
      async revise(error) {
        const revised = await table.revise?.(error);
        return revised ? recovering(revised) : recover(error);
      },
    });

    const { table } = layout;
    if (table.skipsRows || shortRows(table).length > 0) {
      return readIrregular(`At its start: ${table.notes.join(" ")}`);
    }
    try {
      return recovering(await this.large.read(file, layout, options));
    } catch (error) {
      const recovered = await recover(errorMessage(error));
      if (recovered) return recovered;
      throw error;
    }
  }
}

function withNotes(notes: string[], table: FileTable): FileTable {
  return {
    select: table.select,
    notes: [...new Set([...notes, ...table.notes])],
    async revise(error) {
      const revised = await table.revise?.(error);
      return revised && withNotes(notes, revised);
    },
  };
}

/** DuckDB goes on to list options, which a table does not take. */
function causeOf(error: string): string {
  return error.split(/\n+(?:Possible (?:fixes|Solution)|\s*file = )/i)[0] ?? error;
}
