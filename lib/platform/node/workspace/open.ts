import { dirname, join } from "node:path";
import { WORKSPACE_LIMITS } from "@/lib/domain/files";
import type { WorkspaceAccess } from "@/lib/host/platform";
import type { Shell } from "@/lib/tools/shell/shell";
import { errorMessage, Problem } from "@/lib/util/problem";
import { ProcessQueryEngine } from "../query/engine";
import type { Settings } from "../settings";
import { ProcessSandbox } from "../shell/process-sandbox";
import { realShell } from "../shell/real";
import { threadedShell } from "../shell/threaded";
import { DiskFileStore } from "./disk-file-store";

/** The workspaces in the data folder, and the shell and the queries over them. `root` is Skein's own folder. */
export function openWorkspaceAccess(settings: Settings, root: string): WorkspaceAccess {
  const files = new DiskFileStore(workspacesFolder(settings));
  return {
    files,
    limits: WORKSPACE_LIMITS,
    shell: createShell(settings, root, files),
    queries: new ProcessQueryEngine(root),
  };
}

export function workspacesFolder({ dataFolder }: Settings): string {
  return join(dataFolder, "workspaces");
}

/** A sandbox that hides the server's own files. Throws a Problem if there can be none here. */
export function createSandbox(
  { dataFolder, databaseFile }: Settings,
  root: string,
): ProcessSandbox {
  // The working folder is where `.env` is read from.
  const secretFolders = [dataFolder, root, process.cwd()];
  if (databaseFile) secretFolders.push(dirname(databaseFile));
  const sandbox = new ProcessSandbox(secretFolders);
  sandbox.check();
  return sandbox;
}

function createShell(settings: Settings, root: string, disk: DiskFileStore): Shell {
  const { shell } = settings;
  if (!shell.isReal) return threadedShell(root);
  try {
    return realShell(createSandbox(settings, root), disk.root, shell.network);
  } catch (error) {
    throw new Problem(500, `SKEIN_SHELL: ${errorMessage(error)}`);
  }
}
