import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { Problem } from "@/lib/util/problem";
import { DataFolder } from "../storage/data-folder";
import { appliedMigrationsInFile, refuseIfNewer } from "../storage/migrations";
import { withScratchFolder } from "../storage/scratch-folder";
import { settleAccess, type RestoredAccess } from "./access";
import { DATABASE, SECRET, SMALL_FILES, WORKSPACES } from "./layout";
import { unpack, type UnpackFolders } from "./unpack";

export interface RestoreOptions {
  file: string;
  /** Claimed by this process, as is the database. */
  dataFolder: string;
  databaseFile: string;
  migrationsFolder: string;
  /** Gives back all the access that the backup holds, whatever was taken away since. */
  keepsAccess: boolean;
  signal: AbortSignal;
}

export interface Restored {
  /** The folders to which the replaced data has been moved. */
  keptIn: string[];
  access: RestoredAccess;
}

/** Checks the whole backup before it touches the data, and deletes none of what it replaces. */
export async function restoreBackup(job: RestoreOptions): Promise<Restored> {
  const databaseFile = fs.realpathSync(job.databaseFile);
  return withScratchFolder(dirname(databaseFile), (database) =>
    withScratchFolder(job.dataFolder, (rest) =>
      restoreThrough({ database, rest }, { ...job, databaseFile }),
    ),
  );
}

async function restoreThrough(into: UnpackFolders, job: RestoreOptions): Promise<Restored> {
  const { file, dataFolder, databaseFile, keepsAccess } = job;
  const database = join(into.database, DATABASE);
  await unpack(file, into, job.signal);
  const applied = await appliedMigrationsInFile(database).catch(() => []);
  if (applied.length === 0) throw new Problem(422, `${file} holds no Skein database.`);
  refuseIfNewer(applied, job.migrationsFolder, file);
  const access = await settleAccess({
    restored: database,
    replaced: databaseFile,
    isSameSecret: secretIn(into.rest) === secretIn(dataFolder),
    keepsAccess,
  });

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
    return { keptIn, access };
  });
}

function secretIn(folder: string): string | undefined {
  const file = join(folder, SECRET);
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8").trim() : undefined;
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
