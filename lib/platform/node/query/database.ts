import { availableParallelism } from "node:os";
import { DuckDBInstance, type DuckDBConnection, type DuckDBValue } from "@duckdb/node-api";
import { JOB_FOLDER, type QueryLimits } from "./job";

/** More threads would need more memory, and leave less of the machine to the server. */
const MAX_THREADS = 4;

/** A database in memory, from which SQL can reach nothing but the job's folder. */
export async function openDatabase(limits: QueryLimits): Promise<DuckDBConnection> {
  const instance = await DuckDBInstance.create(":memory:", {
    threads: String(Math.min(availableParallelism(), MAX_THREADS)),
    memory_limit: `${limits.memoryBytes / 2}B`,
    temp_directory: "spill",
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    allow_persistent_secrets: "false",
    secret_directory: "secrets",
  });
  const database = await instance.connect();
  // Among the options above, the limit on disk would be reported but not kept.
  await database.run(`
    SET max_temp_directory_size = '${limits.diskBytes}B';
    SET TimeZone = 'UTC';
    SET enable_external_file_cache = false;
    SET allowed_directories = [${literal(JOB_FOLDER)}];
    SET enable_external_access = false;
    SET lock_configuration = true`);
  return database;
}

export async function rowsOf<Row extends DuckDBValue[]>(
  database: DuckDBConnection,
  sql: string,
): Promise<Row[]> {
  return (await database.runAndReadAll(sql)).getRows() as Row[];
}

export interface Column {
  name: string;
  type: string;
}

export async function columnsOf(database: DuckDBConnection, select: string): Promise<Column[]> {
  const rows = await rowsOf<[string, string]>(database, `DESCRIBE ${select}`);
  return rows.map(([name, type]) => ({ name, type }));
}

export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
