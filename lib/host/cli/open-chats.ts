import { claimData, openCore } from "../node/core";
import { DataFolder } from "../node/data-folder";
import { InUse } from "../node/lock";
import type { Settings } from "../node/settings";
import type { Chats } from "./chats";
import { embeddedChats } from "./embedded-chats";
import { keepTrying } from "./patience";
import { serverChats } from "./server-chats";

/** An engine of our own if nobody owns the data, and otherwise the server that does. */
export async function openChats(
  settings: Settings,
  root: string,
  say: (text: string) => void,
): Promise<Chats> {
  const folder = new DataFolder(settings.dataFolder);

  /** Null while the owner is another run, or a server that is still starting. */
  async function attempt(): Promise<Chats | null> {
    try {
      // Only the lock tells whether there is an owner: a crashed server leaves its note behind.
      await claimData(settings);
    } catch (error) {
      if (!(error instanceof InUse && error.path === settings.dataFolder)) throw error;
      const note = await folder.readServerNote();
      return note && serverChats(folder, () => say("Waiting for the server…"));
    }
    return embeddedChats(await openCore(settings, root));
  }

  const chats = await keepTrying(attempt, () => say("Waiting for another Skein process…"));
  if (!chats) throw new InUse(settings.dataFolder);
  return chats;
}
