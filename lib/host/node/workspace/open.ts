import { dirname, join } from "node:path";
import { messageOf, Problem } from "@/lib/domain/problem";
import type { Shell } from "@/lib/tools/shell/shell";
import type { WorkspaceAccess } from "../../runtime";
import type { Settings } from "../settings";
import { realShell } from "../shell/real";
import { Sandbox } from "../shell/sandbox";
import { threadedShell } from "../shell/threaded";
import { DiskFiles } from "./disk-files";

/** The workspaces in the data folder, and the shell over them. `root` is Skein's own folder. */
export function workspaceAccess(settings: Settings, root: string): WorkspaceAccess {
  const files = new DiskFiles(workspacesFolder(settings));
  return { files, shell: shellFor(settings, root, files) };
}

export function workspacesFolder({ dataFolder }: Settings): string {
  return join(dataFolder, "workspaces");
}

/** A sandbox that hides the server's own files. Throws a Problem if there can be none here. */
export function sandboxFor({ dataFolder, databaseFile }: Settings, root: string): Sandbox {
  // The working folder is where `.env` is read from.
  const secretFolders = [dataFolder, root, process.cwd()];
  if (databaseFile) secretFolders.push(dirname(databaseFile));
  const sandbox = new Sandbox(secretFolders);
  sandbox.check();
  return sandbox;
}

function shellFor(settings: Settings, root: string, disk: DiskFiles): Shell {
  const { shell } = settings;
  if (!shell.isReal) return threadedShell(root);
  try {
    return realShell(sandboxFor(settings, root), disk.root, shell.network);
  } catch (error) {
    throw new Problem(500, `SKEIN_SHELL: ${messageOf(error)}`);
  }
}
