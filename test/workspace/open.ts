import { ROOT } from "@/e2e/support/process";
import { openWorkspaces } from "@/lib/host/tools";
import { log as consoleLog } from "@/lib/platform/common/console-log";
import { nodeClock } from "@/lib/platform/node/clock";
import { threadedDocumentReader } from "@/lib/platform/node/documents/reader";
import type { Settings } from "@/lib/platform/node/settings";
import { openWorkspaceAccess } from "@/lib/platform/node/workspace/open";
import type { Store } from "@/lib/store/store";

/** Shared, so that its workers start once. */
export const documentReader = threadedDocumentReader(ROOT);

/** The workspaces and their tools, as the server opens them. */
export function workspacesIn(settings: Settings, store: Store, log = consoleLog) {
  const workspace = openWorkspaceAccess(settings, ROOT);
  return openWorkspaces({
    workspace,
    documentReader,
    memoryBytes: 1e9,
    store,
    clock: nodeClock,
    log,
  });
}
