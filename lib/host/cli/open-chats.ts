import { setTimeout } from "node:timers/promises";
import { openCore } from "../node/core";
import { DataFolder } from "../node/storage/data-folder";
import type { Settings } from "../node/settings";
import type { Chats } from "./chats";
import { embeddedChats } from "./embedded-chats";
import { claimOrFindServer } from "./owner";
import { serverChats } from "./server-chats";

const INTRODUCTION_MS = 10_000;

/** An engine of our own if nobody owns the data, and otherwise the server that does. */
export async function openChats(
  settings: Settings,
  root: string,
  say: (text: string) => void,
): Promise<Chats> {
  if ((await claimOrFindServer(settings, say)) !== "claimed") {
    return serverChats(new DataFolder(settings.dataFolder), () => say("Waiting for the server…"));
  }
  const core = await openCore(settings, root);
  // The one task would be over before a newly named MCP server had listed its tools.
  await Promise.race([core.web.mcp.introduced, setTimeout(INTRODUCTION_MS, null, { ref: false })]);
  return embeddedChats(core);
}
