import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { sizeText } from "@/lib/domain/files";
import { isProblem, messageOf, Problem } from "@/lib/domain/problem";
import { claimData } from "../node/core";
import { DataFolder } from "../node/storage/data-folder";
import { InUse } from "../node/storage/lock";
import { warnOfFile } from "../node/storage/migrations";
import type { DataPlace } from "../node/settings";
import { refuseMissingDatabase } from "./owner";
import type { Program } from "./program";
import { stopSignal } from "./signals";

export async function backup(given: string, place: DataPlace): Promise<void> {
  const file = resolve(given);
  const { dataFolder } = place;
  const databaseFile = localDatabase(place);
  refuseMissingDatabase(place);
  new DataFolder(dataFolder).refuseHalfRestored();
  if (existsSync(file)) throw new Problem(409, `${file} exists already. Name a new file.`);
  if (!existsSync(dirname(file))) throw new Problem(404, `There is no folder ${dirname(file)}.`);

  const { writeBackup } = await import("../node/backup/write");
  await attempt("The backup", (signal) =>
    writeBackup({ dataFolder, databaseFile, file, warn: warnOfFile, signal }),
  );
  const size = sizeText(statSync(file).size);
  console.log(`Backed up to ${file} (${size}). It holds the secret, so keep it private.`);
}

export async function restore(given: string, place: DataPlace, { root }: Program): Promise<void> {
  const file = resolve(given);
  const { dataFolder } = place;
  const databaseFile = localDatabase(place);
  if (!existsSync(file)) throw new Problem(404, `There is no file ${file}.`);
  await claimData(place).catch((error: unknown) => {
    if (!(error instanceof InUse)) throw error;
    throw new Problem(409, `Skein is running on ${error.path}. Stop it before you restore.`);
  });

  const { restoreBackup } = await import("../node/backup/restore");
  const migrationsFolder = join(root, "drizzle");
  const keptIn = await attempt("The restore", (signal) =>
    restoreBackup({ file, dataFolder, databaseFile, migrationsFolder, signal }),
  );
  console.log(`Restored ${file} to ${dataFolder}.`);
  if (keptIn.length > 0) console.log(`What was there before is now in ${keptIn.join(" and ")}.`);
}

function localDatabase({ databaseFile }: DataPlace): string {
  if (databaseFile) return databaseFile;
  throw new Problem(
    400,
    "SKEIN_DATABASE_URL: a remote database is backed up and restored with its own server's tools.",
  );
}

/** Lets Ctrl-C end the work tidily, and puts whatever went wrong in one line. */
async function attempt<Result>(
  what: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  void stopSignal().then(() => stop.abort());
  try {
    return await work(stop.signal);
  } catch (error) {
    if (stop.signal.aborted) throw new Problem(503, `${what} was stopped, and changed nothing.`);
    throw isProblem(error) ? error : new Problem(500, `${what} failed: ${messageOf(error)}`);
  }
}
