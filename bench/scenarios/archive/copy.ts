import { closeSync, constants, cpSync, fsyncSync, openSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@/e2e/support/process";
import { seeded, type Seed } from "./seed";

/** A server migrates and writes to this copy, so the seed outlasts both. */
export async function copyOfArchive(scale: number): Promise<Seed> {
  const seed = await seeded(scale);
  const dataDir = join(tempFolder(), "data");
  cpSync(seed.dataDir, dataDir, { recursive: true, mode: constants.COPYFILE_FICLONE });
  // Or the server's first sync would wait for all of it to reach the disk.
  const file = openSync(join(dataDir, "skein.db"), "r+");
  fsyncSync(file);
  closeSync(file);
  return { ...seed, dataDir };
}
