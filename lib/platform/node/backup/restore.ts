import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { Problem } from "@/lib/util/problem";
import { DataFolder } from "../storage/data-folder";
import { appliedMigrationsInFile, refuseIfNewer } from "../storage/migrations";
import { DATABASE, SMALL_FILES, WORKSPACES } from "./layout";
import { unpack } from "./unpack";

const SCRATCH = ".skein-restoring";

export interface RestoreOptions {
  file: string;
  /** Claimed by this process, as is the database. */
  dataFolder: string;
  databaseFile: string;
  migrationsFolder: string;
  signal: AbortSignal;
}

/**
 * Checks the whole backup before it touches the data, and deletes none of what it replaces.
 * Returns the folders to which that has been moved.
 */
export async function restoreBackup(job: RestoreOptions): Promise<string[]> {
  const { file, dataFolder } = job;
  const databaseFile = fs.realpathSync(job.databaseFile);
  const into = { database: join(dirname(databaseFile), SCRATCH), rest: join(dataFolder, SCRATCH) };
  const database = join(into.database, DATABASE);
  const removeScratch = (): void => {
    for (const folder of Object.values(into)) fs.rmSync(folder, { recursive: true, force: true });
  };

  removeScratch();
  try {
    for (const folder of Object.values(into))
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    await unpack(file, into, job.signal);
    const applied = await appliedMigrationsInFile(database).catch(() => []);
    if (applied.length === 0) throw new Problem(422, `${file} holds no Skein database.`);
    refuseIfNewer(applied, job.migrationsFolder, file);

    const rest = [...SMALL_FILES, WORKSPACES];
    return new DataFolder(dataFolder).whileRestoring(() => {
      const keptIn = setAside([
        ...["", "-wal", "-shm", "-journal"].map((side) => databaseFile + side),
        ...rest.map((name) => join(dataFolder, name)),
      ]);
      fs.renameSync(database, databaseFile);
      for (const name of rest.filter((one) => fs.existsSync(join(into.rest, one)))) {
        fs.renameSync(join(into.rest, name), join(dataFolder, name));
      }
      return keptIn;
    });
  } finally {
    removeScratch();
  }
}

/** Moves each into a new folder beside it, which is on the same disk. Returns those folders. */
function setAside(paths: string[]): string[] {
  const name = `replaced-${new Date().toISOString().replaceAll(":", "-")}`;
  const folders = new Set<string>();
  for (const path of paths) {
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    // Claiming a database that does not exist makes an empty file.
    if (!stats || (stats.isFile() && stats.size === 0)) {
      fs.rmSync(path, { force: true });
      continue;
    }
    const folder = join(fs.realpathSync(dirname(path)), name);
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    fs.renameSync(path, join(folder, basename(path)));
    folders.add(folder);
  }
  return [...folders];
}
