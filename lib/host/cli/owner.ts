import { statSync } from "node:fs";
import { Problem } from "@/lib/domain/problem";
import { claimData } from "../node/core";
import { DataFolder, type ServerNote } from "../node/storage/data-folder";
import { InUse } from "../node/storage/lock";
import type { DataPlace, Settings } from "../node/settings";
import { keepTrying } from "./patience";

type Owner = "claimed" | ServerNote;

/** Claims the data if nobody owns it, and otherwise finds the server that does. */
export async function claimOrFindServer(
  settings: Settings,
  say: (text: string) => void,
): Promise<Owner> {
  /** Null while the owner is another command, or a server that is still starting. */
  async function attempt(): Promise<Owner | null> {
    try {
      // Only the lock tells whether there is an owner: a crashed server leaves server.json behind.
      await claimData(settings);
      return "claimed";
    } catch (error) {
      if (!(error instanceof InUse && error.path === settings.dataFolder)) throw error;
      return new DataFolder(settings.dataFolder).readServerNote();
    }
  }

  const owner = await keepTrying(attempt, () => say("Waiting for another Skein process…"));
  if (!owner) throw new InUse(settings.dataFolder);
  return owner;
}

/** For commands that need existing data, so that a wrong folder is not taken for a new one. */
export function refuseMissingDatabase({ databaseFile }: DataPlace): void {
  if (!databaseFile || statSync(databaseFile, { throwIfNoEntry: false })?.size) return;
  throw new Problem(
    404,
    `There is no database at ${databaseFile}. Set SKEIN_DATA as the server has it.`,
  );
}
