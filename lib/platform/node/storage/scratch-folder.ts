import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs/promises";
import { join } from "node:path";
import { DataInUse, lock } from "./lock";

const PREFIX = ".skein-scratch-";
const lockFileOf = (folder: string): string => `${folder}.lock`;

/** Its input closes when the process that started it ends, even by SIGKILL. */
const CLEANER = `process.stdin.resume().on("close", () => {
  for (const path of process.argv.slice(1)) fs.rmSync(path, { recursive: true, force: true });
})`;

/**
 * Gives `work` a private folder in `parent`, which does not outlive it. If this process is killed,
 * a second one removes the folder. If both die, as in a power cut, the next call here does.
 */
export async function withScratchFolder<Result>(
  parent: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  await removeAbandoned(parent);
  const folder = join(parent, PREFIX + randomUUID());
  const cleaner = spawn(process.execPath, ["--eval", CLEANER, folder, lockFileOf(folder)], {
    // A signal to this process's group must not reach it.
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  await once(cleaner, "spawn");
  try {
    return await lockThenRemove(folder, async () => {
      await fs.mkdir(folder, { mode: 0o700 });
      return work(folder);
    });
  } finally {
    cleaner.kill();
  }
}

/** A folder in use is locked for as long as it exists. */
async function lockThenRemove<Result>(
  folder: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const release = await lock(lockFileOf(folder), folder);
  try {
    return await work();
  } finally {
    await fs.rm(folder, { recursive: true, force: true }).finally(release);
    await fs.rm(lockFileOf(folder), { force: true });
  }
}

async function removeAbandoned(parent: string): Promise<void> {
  if (!(await isAllowed(parent, fs.constants.R_OK))) return;
  for (const entry of await fs.readdir(parent, { withFileTypes: true })) {
    if (!entry.isDirectory() || !entry.name.startsWith(PREFIX)) continue;
    const folder = join(parent, entry.name);
    // It may be another user's, or have gone since it was listed.
    if (!(await isAllowed(folder, fs.constants.W_OK))) continue;
    await lockThenRemove(folder, async () => {}).catch((error: unknown) => {
      if (!(error instanceof DataInUse)) throw error;
    });
  }
}

function isAllowed(path: string, mode: number): Promise<boolean> {
  return fs.access(path, mode).then(
    () => true,
    () => false,
  );
}
