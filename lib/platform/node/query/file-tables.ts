import { stat } from "node:fs/promises";
import type { DuckDBConnection } from "@duckdb/node-api";
import { formatBytes } from "@/lib/domain/files";
import { encodingNotes, isSpreadsheet } from "@/lib/tables/read";
import type { ReadingOptions } from "@/lib/tools/query/engine";
import { decodeText, encodingOf } from "@/lib/util/decode-text";
import { errorMessage, Problem } from "@/lib/util/problem";
import { layOutCsv } from "./csv-layout";
import { literal } from "./database";
import type { FileTable } from "./file-table";
import type { QueryLimits } from "./job";
import { readJsonTable } from "./json-table";
import { LargeCsvTables } from "./large-csv";
import { SheetTables, shortRowNotes } from "./sheet-tables";
import { readPart, rewriteAsUtf8 } from "./text-file";

const OPENING_BYTES = 64_000;
const JSON_OPENING = /^\s*(?:\{\s*["}]|\[\s*[[\]{"])/;
const OWN_READER =
  "To go on, mend the file, or use read_csv('FILE', null_padding = true) to fill short rows. With ignore_errors = true it leaves bad rows out, which you must tell the person.";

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
  ): Promise<FileTable> {
    const layout = await layOutCsv(file, options.header);
    const notes = [...encodingNotes(encoding ?? "UTF-8"), ...layout.notes];

    const readWhole = async (why: string): Promise<FileTable> => {
      const { irregularCsvBytes } = this.limits;
      if ((await stat(file)).size <= irregularCsvBytes) {
        return withNotes(notes, await this.sheets.read(file, options));
      }
      const rule = `A CSV file of over ${formatBytes(irregularCsvBytes)} must be one regular table.`;
      throw new Problem(422, `${rule} ${why}\n${OWN_READER}`);
    };
    const recover = async (error: string): Promise<FileTable | undefined> => {
      if (!error.includes(`file = ${file}`)) return undefined;
      const actual = encoding ?? (await rewriteAsUtf8(file));
      if (encoding || actual === "UTF-8") return readWhole(causeOf(error));
      return withNotes(layout.notes, await this.readLargeCsv(file, options, actual));
    };
    const recovering = (table: FileTable): FileTable => ({
      ...withNotes(notes, table),
      async revise(error) {
        const revised = await table.revise?.(error);
        return revised ? recovering(revised) : recover(error);
      },
    });

    const irregular = [...layout.table.notes, ...shortRowNotes(layout.table)];
    if (irregular.length > 0) return readWhole(`At its start: ${irregular.join(" ")}`);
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
  return { ...table, notes: [...notes, ...table.notes] };
}

/** DuckDB goes on to list options, which a table does not take. */
function causeOf(error: string): string {
  return error.split(/\n+(?:Possible (?:fixes|Solution)|\s*file = )/i)[0] ?? error;
}
