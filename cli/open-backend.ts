import { setTimeout } from "node:timers/promises";
import { openCore } from "@/lib/platform/node/core";
import type { Settings } from "@/lib/platform/node/settings";
import { DataFolder } from "@/lib/platform/node/storage/data-folder";
import type { ChatBackend } from "./chat-backend";
import { claimOrFindServer } from "./data-owner";
import { embeddedBackend } from "./embedded-backend";
import { serverBackend } from "./server-backend";

const MCP_LISTING_WAIT_MS = 10_000;

/** An engine of our own if nobody owns the data, and otherwise the server that does. */
export async function openBackend(
  settings: Settings,
  root: string,
  say: (text: string) => void,
): Promise<ChatBackend> {
  if ((await claimOrFindServer(settings, say)) !== "claimed") {
    return serverBackend(new DataFolder(settings.dataFolder), () => say("Waiting for the server…"));
  }
  const core = await openCore(settings, root);
  // The one task would be over before a newly named MCP server had listed its tools.
  await Promise.race([
    core.parts.mcp.firstChecksDone,
    setTimeout(MCP_LISTING_WAIT_MS, null, { ref: false }),
  ]);
  return embeddedBackend(core);
}
