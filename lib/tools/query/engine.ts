import type { Conventions } from "@/lib/tables/spelling";
import type { TableOptions } from "@/lib/tables/table";
import type { Chunks } from "@/lib/util/chunks";
import type { Workspace } from "../workspace/workspace";

export const OUTPUT_FORMATS = ["csv", "xlsx", "json", "parquet"] as const;
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

/** What a query says about a sheet, where the file leaves it open. */
export interface ReadingOptions extends Conventions, TableOptions {
  /** Cells with these texts count as empty. */
  missing?: string[];
}

/** Files that a query names in one place. */
export interface Source {
  /** As the SQL spells it. */
  name: string;
  /** In the workspace. */
  paths: string[];
  isGlob: boolean;
  options: ReadingOptions;
  /** The SQL hands the files to one of DuckDB's own readers, so it needs their names, not a table. */
  isRaw: boolean;
}

export interface Query {
  /** As it was written. */
  sql: string;
  /** The same, cut where it names files. */
  parts: (string | Source)[];
  shownRows: number;
  output?: { format: OutputFormat; save(bytes: Chunks): Promise<void> };
}

export interface QueryResult {
  columns: string[];
  /** The first rows, as text. */
  rows: (string | null)[][];
  rowCount: number;
  /** What the model must know about how the files were read or written. */
  notes: string[];
}

/** Runs SQL where it can reach only the files that it names. A refusal is a Problem. */
export interface QueryEngine {
  run(workspace: Workspace, query: Query, signal: AbortSignal): Promise<QueryResult>;
}
