import { dirname, join } from "node:path";
import type { Tool } from "@/lib/agent/tool";
import { messageOf, Problem } from "@/lib/domain/problem";
import type { Store } from "@/lib/store/store";
import { Commands } from "@/lib/tools/shell/commands";
import type { Shell } from "@/lib/tools/shell/shell";
import { shellTool } from "@/lib/tools/shell/shell-tool";
import { fileTools } from "@/lib/tools/workspace/file-tools";
import { Workspaces } from "@/lib/tools/workspace/workspaces";
import { nodeClock } from "../clock";
import { log } from "../log";
import type { Settings } from "../settings";
import { realShell } from "../shell/real";
import { Sandbox } from "../shell/sandbox";
import { simulatedShell } from "../shell/simulated";
import { DiskFiles } from "./disk-files";

/** The workspaces in the data folder, and the tools over them. `root` is Skein's own folder. */
export function openWorkspaces(
  settings: Settings,
  root: string,
  store: Store,
): { disk: DiskFiles; workspaces: Workspaces; tools: Tool[] } {
  const disk = new DiskFiles(workspacesFolder(settings));
  const shell = shellFor(settings, root, disk);
  const workspaces = new Workspaces(disk, store, log);
  const commands = new Commands(shell, workspaces, nodeClock);
  const tools = [...fileTools(workspaces, nodeClock), shellTool(commands, workspaces)];
  return { disk, workspaces, tools };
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
  if (!shell.isReal) return simulatedShell(root);
  try {
    return realShell(sandboxFor(settings, root), disk.root, shell.network);
  } catch (error) {
    throw new Problem(500, `SKEIN_SHELL: ${messageOf(error)}`);
  }
}
