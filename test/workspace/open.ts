import { ROOT } from "@/e2e/support/process";
import { nodeClock } from "@/lib/host/node/clock";
import { log } from "@/lib/host/log";
import type { Settings } from "@/lib/host/node/settings";
import { workspaceAccess } from "@/lib/host/node/workspace/open";
import { openWorkspaces } from "@/lib/host/tools";
import type { Store } from "@/lib/store/store";

/** The workspaces and their tools, as the server opens them. */
export function workspacesIn(settings: Settings, store: Store) {
  const workspace = workspaceAccess(settings, ROOT);
  return openWorkspaces({ workspace, store, clock: nodeClock, log });
}
