import { ROOT } from "@/e2e/support/process";
import { openWorkspaces } from "@/lib/host/tools";
import { log } from "@/lib/platform/common/console-log";
import { nodeClock } from "@/lib/platform/node/clock";
import type { Settings } from "@/lib/platform/node/settings";
import { openWorkspaceAccess } from "@/lib/platform/node/workspace/open";
import type { Store } from "@/lib/store/store";

/** The workspaces and their tools, as the server opens them. */
export function workspacesIn(settings: Settings, store: Store) {
  const workspace = openWorkspaceAccess(settings, ROOT);
  return openWorkspaces({ workspace, store, clock: nodeClock, log });
}
