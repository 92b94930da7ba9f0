import { formatBytes } from "@/lib/domain/files";
import type { OutputFormat, QueryResult, Source } from "@/lib/tools/query/engine";
import { Problem } from "@/lib/util/problem";

export interface QueryLimits {
  seconds: number;
  /** Of the whole process. DuckDB gets half, and puts what does not fit there on disk. */
  memoryBytes: number;
  /** Of what DuckDB puts on disk. */
  diskBytes: number;
  /** Of all the files that one query names. */
  inputBytes: number;
  /** A CSV file up to this size is parsed whole, as a workbook is. */
  smallCsvBytes: number;
  /** So is one up to this size that has, say, subtotals or rows of different lengths. */
  irregularCsvBytes: number;
}

export const QUERY_LIMITS: QueryLimits = {
  seconds: 60,
  memoryBytes: 2_000_000_000,
  diskBytes: 2_000_000_000,
  inputBytes: 1_000_000_000,
  smallCsvBytes: 2_000_000,
  irregularCsvBytes: 30_000_000,
};

/** In the process's own folder. It holds one query's copies of files, and its output. */
export const JOB_FOLDER = "job";
export const OUTPUT_FILE = `${JOB_FOLDER}/output`;

export interface CopiedFile {
  /** In the workspace. */
  path: string;
  /** In the process's own folder. */
  copy: string;
}

export interface CopiedSource extends Omit<Source, "paths"> {
  files: CopiedFile[];
}

export interface QueryJob {
  sql: string;
  parts: (string | CopiedSource)[];
  shownRows: number;
  output?: { format: OutputFormat; maxBytes: number };
}

export type QueryReply = ({ result: QueryResult } | { refusal: string }) & {
  /** It has grown too large to be kept for another query. */
  isSpent: boolean;
};

export function outOfMemory({ memoryBytes, diskBytes }: QueryLimits): Problem {
  const limits = `${formatBytes(memoryBytes)} of memory or ${formatBytes(diskBytes)} of temporary disk`;
  return new Problem(413, `The query needs more than ${limits}. Ask for fewer rows or columns.`);
}
