import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { formatBytes } from "@/lib/domain/files";
import { claimData } from "@/lib/platform/node/core";
import type { DataLocation } from "@/lib/platform/node/settings";
import { DataFolder } from "@/lib/platform/node/storage/data-folder";
import { DataInUse } from "@/lib/platform/node/storage/lock";
import { warnAboutFile } from "@/lib/platform/node/storage/migrations";
import { isProblem, errorMessage, Problem } from "@/lib/util/problem";
import { assertDatabaseExists } from "./data-owner";
import type { CliProgram } from "./program";
import { waitForStopSignal } from "./signals";

export async function backup(given: string, location: DataLocation): Promise<void> {
  const file = resolve(given);
  const { dataFolder } = location;
  const databaseFile = localDatabase(location);
  assertDatabaseExists(location);
  new DataFolder(dataFolder).assertNotHalfRestored();
  if (existsSync(file)) throw new Problem(409, `${file} exists already. Name a new file.`);
  if (!existsSync(dirname(file))) throw new Problem(404, `There is no folder ${dirname(file)}.`);

  const { writeBackup } = await import("@/lib/platform/node/backup/write");
  await runInterruptible("The backup", (signal) =>
    writeBackup({ dataFolder, databaseFile, file, warn: warnAboutFile, signal }),
  );
  const size = formatBytes(statSync(file).size);
  console.log(`Backed up to ${file} (${size}). It holds the secret, so keep it private.`);
}

export interface RestoreCommand {
  file: string;
  keepsAccess: boolean;
}

export async function restore(
  { file: given, keepsAccess }: RestoreCommand,
  location: DataLocation,
  { root }: CliProgram,
): Promise<void> {
  const file = resolve(given);
  const { dataFolder } = location;
  const databaseFile = localDatabase(location);
  if (!existsSync(file)) throw new Problem(404, `There is no file ${file}.`);
  await claimData(location).catch((error: unknown) => {
    if (!(error instanceof DataInUse)) throw error;
    throw new Problem(409, `Skein is running on ${error.path}. Stop it before you restore.`);
  });

  const { restoreBackup } = await import("@/lib/platform/node/backup/restore");
  const migrationsFolder = join(root, "drizzle");
  const { keptIn, access } = await runInterruptible("The restore", (signal) =>
    restoreBackup({ file, dataFolder, databaseFile, migrationsFolder, keepsAccess, signal }),
  );
  console.log(`Restored ${file} to ${dataFolder}.`);
  if (keptIn.length > 0) console.log(`What was there before is now in ${keptIn.join(" and ")}.`);
  if (access.kind === "narrowed")
    console.log("Access that was taken away since has not come back.");
  if (access.kind === "revoked") console.log(revocationNotice(access.why));
}

function revocationNotice(why: string): string {
  return `
Skein cannot tell who lost access after this backup, because ${why}.
So its passwords, sign-ins, API keys, invitations and share links no longer work. Do one of these:
- If no access was taken away since, restore it again with --keep-access.
- Run \`skein reset-password EMAIL\` for an admin. They check people and roles in Settings, and
  send everyone else a reset link.`;
}

function localDatabase({ databaseFile }: DataLocation): string {
  if (databaseFile) return databaseFile;
  throw new Problem(
    400,
    "SKEIN_DATABASE_URL: a remote database is backed up and restored with its own server's tools.",
  );
}

/** Lets Ctrl-C end the work tidily, and puts whatever went wrong in one line. */
async function runInterruptible<Result>(
  what: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  void waitForStopSignal().then(() => stop.abort());
  try {
    return await work(stop.signal);
  } catch (error) {
    if (stop.signal.aborted) throw new Problem(503, `${what} was stopped, and changed nothing.`);
    throw isProblem(error) ? error : new Problem(500, `${what} failed: ${errorMessage(error)}`);
  }
}
