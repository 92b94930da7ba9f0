import type { DuckDBConnection } from "@duckdb/node-api";
import type { QueryResult } from "@/lib/tools/query/engine";
import { getOrCreate } from "@/lib/util/maps";
import { errorMessage, Problem } from "@/lib/util/problem";
import { firstChars, pluralize } from "@/lib/util/text";
import { columnsOf, literal, rowsOf } from "./database";
import { FileTables } from "./file-tables";
import { outOfMemory, type CopiedSource, type QueryJob, type QueryLimits } from "./job";
import { textIn, writeOutput } from "./output";
import { SourceView } from "./source-view";

const RESULT = "temp.query_result";
const MAX_CELL_CHARS = 500;
const MAX_ERROR_CHARS = 2_000;
const LISTS_TABLES = /^\s*show\s+(?:all\s+)?tables\b/i;
const ONE_SELECT =
  "A query is one SELECT, which can begin with WITH. It can change nothing: to write a file, set `output`.";
const IGNORES_ERRORS = /\b(?:ignore_errors|store_rejects|strict_mode\W+false)\b/i;
/** Up to the option, in a call of DuckDB's CSV reader. */
const CSV_IGNORING = /\bread_csv\w*\s*\([^()]*?(?=\bignore_errors\W+true\b)/gi;
const NOT_WITH_REJECTS = /\b(?:store_rejects|rejects_\w+|union_by_name)\b/i;
const FILES_ARE_TABLES =
  "A table is a file of the workspace, named in place and in single quotes: FROM 'sales.csv', or FROM 'book.xlsx#Sheet name'.";
const IGNORED =
  "With these options DuckDB leaves out or cuts bad rows without counting them, so totals may be short. Tell the person.";

/** Runs one job at a time. Only the sheets that it has parsed outlast a job. */
export class QueryRunner {
  private readonly files: FileTables;

  constructor(
    private readonly database: DuckDBConnection,
    private readonly limits: QueryLimits,
  ) {
    this.files = new FileTables(database, limits);
  }

  async run(job: QueryJob): Promise<QueryResult> {
    const { database } = this;
    const named = new Map<string, SourceView>();
    const sqlFor = (source: CopiedSource): string => {
      if (source.isRaw) return rawNames(source);
      const make = (): SourceView => new SourceView(database, source, `file_${named.size}`);
      return getOrCreate(named, JSON.stringify(source), make).sql;
    };
    const sql = job.parts.map((part) => (typeof part === "string" ? part : sqlFor(part))).join("");
    const views = [...named.values()];
    try {
      await this.check(job.sql, sql);
      for (const view of views) await view.create(this.files);
      const counting = NOT_WITH_REJECTS.test(sql)
        ? sql
        : sql.replace(CSV_IGNORING, "$&store_rejects = true, ");
      await this.store(`CREATE TEMP TABLE ${RESULT} AS FROM (\n${counting}\n)`, views);
      const notes = views.flatMap((view) => view.notes());
      if (IGNORES_ERRORS.test(sql)) notes.unshift(await this.rejectsNote());
      return await this.answer(job, notes);
    } catch (error) {
      throw new Problem(400, this.reworded(errorMessage(error), job, views));
    } finally {
      for (const table of [RESULT, "reject_errors", "reject_scans"]) {
        await database.run(`DROP TABLE IF EXISTS ${table}`);
      }
      for (const view of views) await view.drop();
      this.files.endQuery();
    }
  }

  /** SQL that parses both alone and in brackets is one query, since its own brackets must pair up. */
  private async check(written: string, sql: string): Promise<void> {
    if (LISTS_TABLES.test(sql)) throw new Problem(400, FILES_ARE_TABLES);
    for (const text of [written, sql]) await this.database.extractStatements(text);
    await this.database.extractStatements(`SELECT EXISTS (\n${sql}\n)`).catch(() => {
      throw new Problem(400, ONE_SELECT);
    });
  }

  private async store(statement: string, views: SourceView[]): Promise<void> {
    try {
      await this.database.run(statement);
    } catch (error) {
      const message = errorMessage(error);
      let isRevised = false;
      for (const view of views) isRevised = (await view.revise(message)) || isRevised;
      if (isRevised) return this.store(statement, views);
      const help = [firstChars(message, MAX_ERROR_CHARS)];
      for (const view of views) help.push(await view.describe(), ...view.notes());
      throw new Problem(400, help.join("\n"));
    }
  }

  /** DuckDB records bad rows only of CSV files, and only of those that it has read to the end. */
  private async rejectsNote(): Promise<string> {
    const lines =
      "SELECT DISTINCT file_path, line FROM reject_errors JOIN reject_scans USING (scan_id, file_id)";
    const select = `SELECT count(*)::INT, min(line)::INT FROM (${lines})`;
    const [[count, first] = []] = await rowsOf<number[]>(this.database, select).catch(() => []);
    if (!count) return IGNORED;
    return `DuckDB left out ${pluralize(count, "bad row")}, the first at line ${first}, so totals may be short. Tell the person.`;
  }

  private async answer({ shownRows, output }: QueryJob, notes: string[]): Promise<QueryResult> {
    const { database } = this;
    const columns = await columnsOf(database, RESULT);
    const [[count] = []] = await rowsOf<[bigint]>(database, `SELECT count(*) FROM ${RESULT}`);
    const rowCount = Number(count);
    if (output) await writeOutput(database, { table: RESULT, columns, rowCount }, output);
    const cells = columns.map((column) => {
      // The settings name this process's folder.
      const text = `replace(${textIn(column)}, ${literal(process.cwd())}, '.')`;
      return `CASE WHEN length(${text}) > ${MAX_CELL_CHARS} THEN left(${text}, ${MAX_CELL_CHARS}) || '…' ELSE ${text} END`;
    });
    const select = `SELECT ${cells.join()} FROM (FROM ${RESULT} LIMIT ${shownRows})`;
    const rows = await rowsOf<(string | null)[]>(database, select);
    return { columns: columns.map(({ name }) => name), rows, rowCount, notes };
  }

  /** An error names files as the query did, and nothing of the server's. */
  private reworded(message: string, { parts }: QueryJob, views: SourceView[]): string {
    if (message.startsWith("Out of Memory Error")) return outOfMemory(this.limits).message;
    if (message.startsWith("Permission Error")) {
      return "A query can reach only files of the workspace, named in place: FROM 'sales.csv'.";
    }
    if (/exists in the \w+ extension/.test(message)) {
      return `${message.split("\n")[0]} No extension can be loaded. ${FILES_ARE_TABLES}`;
    }
    // The line and the pointer under it are counted in the statement that ran, not the one written.
    let text = message.replace(/\n+LINE \d+: (.*)\n *\^+/, "\nIn: $1");
    for (const { sql, source } of views) text = text.replaceAll(sql, () => literal(source.name));
    for (const { copy, path } of parts.flatMap((part) =>
      typeof part === "string" ? [] : part.files,
    )) {
      text = text.replaceAll(copy, () => path);
    }
    if (/Table with name|In: .*\b(?:FROM|JOIN) +[\w./]+-/i.test(text))
      text += `\n${FILES_ARE_TABLES}`;
    return text.replace("Failed to extract statements: ", "").replaceAll(process.cwd(), ".");
  }
}

function rawNames({ files, isGlob }: CopiedSource): string {
  const names = files.map(({ copy }) => literal(copy)).join();
  return isGlob ? `[${names}]` : names;
}
