import type { DuckDBConnection } from "@duckdb/node-api";
import { baseName } from "@/lib/domain/files";
import { errorMessage, Problem } from "@/lib/util/problem";
import { columnsOf, identifier, literal } from "./database";
import type { FileTable } from "./file-table";
import type { FileTables } from "./file-tables";
import type { CopiedFile, CopiedSource } from "./job";

const MAX_LISTED_COLUMNS = 100;

/** The view that stands where a query names a file, or the files that a glob matches. */
export class SourceView {
  /** The view is named as DuckDB names a file's table, so that `sales.amount` works. */
  readonly sql: string;
  private readonly tables = new Map<CopiedFile, FileTable>();

  constructor(
    private readonly database: DuckDBConnection,
    readonly source: CopiedSource,
    private readonly schema: string,
  ) {
    const [stem] = baseName(source.files[0]?.path ?? "").split(".");
    this.sql = `${schema}.${identifier((!source.isGlob && stem) || schema)}`;
  }

  async create(reader: FileTables): Promise<void> {
    for (const file of this.source.files) {
      this.tables.set(file, await reader.read(file.copy, this.source.options).catch(about(file)));
    }
    await this.database.run(`CREATE SCHEMA ${this.schema}`);
    await this.define();
  }

  /** Whether any file is now read in another way, so that the query is worth another try. */
  async revise(error: string): Promise<boolean> {
    let isRevised = false;
    for (const [file, table] of this.tables) {
      const revised = await table.revise?.(error).catch(about(file));
      if (revised) this.tables.set(file, revised);
      isRevised ||= revised !== undefined;
    }
    if (isRevised) await this.define();
    return isRevised;
  }

  async drop(): Promise<void> {
    await this.database.run(`DROP SCHEMA IF EXISTS ${this.schema} CASCADE`);
  }

  notes(): string[] {
    return [...this.tables].flatMap(([{ path }, { notes }]) =>
      notes.length > 0 ? [`${path}: ${notes.join(" ")}`] : [],
    );
  }

  async describe(): Promise<string> {
    const columns = await columnsOf(this.database, this.sql);
    const listed = columns
      .slice(0, MAX_LISTED_COLUMNS)
      .map(({ name, type }) => `${identifier(name)} ${type}`);
    const more = columns.length > listed.length ? ", and more that DESCRIBE lists" : "";
    return `The columns of ${literal(this.source.name)} are ${listed.join(", ")}${more}.`;
  }

  private async define(): Promise<void> {
    const selects = [...this.tables].map(([{ path }, { select }]) =>
      this.source.isGlob
        ? `FROM (SELECT *, ${literal(path)} AS filename FROM (${select}))`
        : select,
    );
    await this.database.run(
      `CREATE OR REPLACE VIEW ${this.sql} AS ${selects.join(" UNION ALL BY NAME ")}`,
    );
  }
}

function about({ path }: CopiedFile): (error: unknown) => never {
  return (error) => {
    const message = errorMessage(error);
    const way = /no header|header may be|both named/.test(message)
      ? " To say which row is the header, use FROM read_table('FILE', header = 1), or 0 for none. Columns of one name then get their letters."
      : "";
    throw new Problem(422, `${path}: ${message}${way}`);
  };
}
