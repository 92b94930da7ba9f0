import { statSync } from "node:fs";
import { claimData } from "@/lib/platform/node/core";
import type { DataLocation, Settings } from "@/lib/platform/node/settings";
import { DataFolder, type ServerInfo } from "@/lib/platform/node/storage/data-folder";
import { DataInUse } from "@/lib/platform/node/storage/lock";
import { Problem } from "@/lib/util/problem";
import { retryUntilDeadline } from "./retry";

type DataOwner = "claimed" | ServerInfo;

/** Claims the data if nobody owns it, and otherwise finds the server that does. */
export async function claimOrFindServer(
  settings: Settings,
  say: (text: string) => void,
): Promise<DataOwner> {
  /** Null while the owner is another command, or a server that is still starting. */
  async function attempt(): Promise<DataOwner | null> {
    try {
      // Only the lock tells whether there is an owner: a crashed server leaves server.json behind.
      await claimData(settings);
      return "claimed";
    } catch (error) {
      if (!(error instanceof DataInUse && error.path === settings.dataFolder)) throw error;
      return new DataFolder(settings.dataFolder).readServerInfo();
    }
  }

  const owner = await retryUntilDeadline(attempt, () => say("Waiting for another Skein process…"));
  if (!owner) throw new DataInUse(settings.dataFolder);
  return owner;
}

/** For commands that need existing data, so that a wrong folder is not taken for a new one. */
export function assertDatabaseExists({ databaseFile }: DataLocation): void {
  if (!databaseFile || statSync(databaseFile, { throwIfNoEntry: false })?.size) return;
  throw new Problem(
    404,
    `There is no database at ${databaseFile}. Set SKEIN_DATA as the server has it.`,
  );
}
