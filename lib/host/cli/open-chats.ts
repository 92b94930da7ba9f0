import { openCore } from "../node/core";
import { DataFolder } from "../node/data-folder";
import type { Settings } from "../node/settings";
import type { Chats } from "./chats";
import { embeddedChats } from "./embedded-chats";
import { claimOrFindServer } from "./owner";
import { serverChats } from "./server-chats";

/** An engine of our own if nobody owns the data, and otherwise the server that does. */
export async function openChats(
  settings: Settings,
  root: string,
  say: (text: string) => void,
): Promise<Chats> {
  return (await claimOrFindServer(settings, say)) === "claimed"
    ? embeddedChats(await openCore(settings, root))
    : serverChats(new DataFolder(settings.dataFolder), () => say("Waiting for the server…"));
}
