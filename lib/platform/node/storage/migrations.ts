import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createClient } from "@libsql/client";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { printable } from "@/lib/util/printable";
import { errorMessage, Problem } from "@/lib/util/problem";
import type { Settings } from "../settings";
import { withReadOnlyDatabase, type SqlQuery } from "./attached";
import type { DatabaseAddress } from "./database";

/** Refuses a database from a newer release, and backs up one that is about to be migrated. */
export async function prepareToMigrate(
  settings: Settings,
  migrationsFolder: string,
): Promise<void> {
  const { dataFolder, databaseFile } = settings;
  const applied = await (databaseFile
    ? appliedMigrationsInFile(databaseFile)
    : appliedMigrationsOnServer(settings.database));
  refuseIfNewer(applied, migrationsFolder, databaseFile ?? "The database");
  if (applied.length === 0 || applied.length >= knownMigrations(migrationsFolder).length) return;
  if (!databaseFile) {
    console.error("Migrating the remote database, which only its own server can back up.");
    return;
  }

  // A migration that fails at every start replaces its backup, and so cannot fill the disk.
  const folder = join(dataFolder, "backups");
  const file = join(folder, `before-migration-${applied.length + 1}.tar.gz`);
  console.error(`Backing up to ${file} before migrating the database…`);
  const { writeBackup } = await import("../backup/write");
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    await writeBackup({ dataFolder, databaseFile, file, warn: warnAboutFile });
  } catch (error) {
    throw new Problem(500, `The backup failed, so nothing was migrated: ${errorMessage(error)}`);
  }
}

export function warnAboutFile(name: string, why: string): void {
  console.error(`skein: ${printable(JSON.stringify(name))} ${why}.`);
}

/** `source` is what the message calls the database. */
export function refuseIfNewer(applied: number[], migrationsFolder: string, source: string): void {
  const known = knownMigrations(migrationsFolder);
  if (applied.every((migration) => known.includes(migration))) return;
  throw new Problem(
    409,
    `${source} comes from a newer release of Skein, and has been left as it is. ` +
      "Use that release, or restore a backup from before the upgrade.",
  );
}

/** Drizzle knows a migration by the time at which it was written. */
function knownMigrations(migrationsFolder: string): number[] {
  return readMigrationFiles({ migrationsFolder }).map(({ folderMillis }) => folderMillis);
}

/** The migrations that a database file has had. No other process may be writing to it. */
export function appliedMigrationsInFile(file: string): Promise<number[]> {
  return withReadOnlyDatabase(file, "none", listApplied);
}

function appliedMigrationsOnServer(address: DatabaseAddress): Promise<number[]> {
  const client = createClient(address);
  return listApplied(async (sql) => (await client.execute(sql)).rows).finally(() => client.close());
}

async function listApplied(query: SqlQuery): Promise<number[]> {
  const columns = await query("select name from pragma_table_info('__drizzle_migrations')");
  if (columns.length === 0) return [];
  const rows = await query("select created_at from __drizzle_migrations");
  return rows.map((row) => Number(row.created_at));
}
