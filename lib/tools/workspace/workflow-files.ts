import { FileProblem, formatBytes, parentFolder } from "@/lib/domain/files";
import type { Agent } from "@/lib/store/tree";
import { digestOfBytes, digestOfBytesNow } from "@/lib/util/digest";
import { isProblem, Problem } from "@/lib/util/problem";
import type { WorkflowFiles } from "@/lib/workflows/files";
import type { Documents } from "../documents/documents";
import type { Workspace } from "./workspace";
import type { Workspaces } from "./workspaces";

const NEVER_ABORTED = new AbortController().signal;

export function workflowFiles(workspaces: Workspaces, documents: Documents): WorkflowFiles {
  const workspaceOf = (agent: Agent): Workspace => workspaces.usedBy(agent);
  return {
    async snapshot(agent, path, maxBytes = Infinity) {
      const workspace = workspaceOf(agent);
      const entry = await workspace.stat(path);
      if (entry?.kind === "folder") throw new FileProblem("EISDIR", path);
      const limit = Math.min(maxBytes, workspace.limits.fileBytes);
      if (entry && entry.size > limit)
        throw new FileProblem("EFBIG", path, `is over the limit of ${formatBytes(limit)}`);
      return workspace.snapshots.takeOne(path);
    },

    read: (agent, { path, digest }) => workspaceOf(agent).snapshots.read(digest, Infinity, path),

    async workbook(agent, { path, digest }, signal = NEVER_ABORTED) {
      const workspace = workspaceOf(agent);
      const bytes = await (digest
        ? workspace.snapshots.read(digest, Infinity, path)
        : workspace.read(path));
      return documents.workbook(bytes, signal).catch((error: unknown) => {
        if (!isProblem(error)) throw error;
        throw new Problem(error.status, `${JSON.stringify(path)} cannot be read. ${error.message}`);
      });
    },

    async inspect(agent, path) {
      const workspace = workspaceOf(agent);
      const entry = await workspace.stat(path);
      if (!entry) return checkFolders(workspace, path).then(() => null);
      if (entry.kind === "folder") throw new FileProblem("EISDIR", path);
      const { size, modifiedAt } = entry;
      return { digest: await digestOfBytes(await workspace.read(path)), size, modifiedAt };
    },

    async write(agent, path, bytes, replaces) {
      try {
        await workspaceOf(agent).update(path, (old) => {
          if (old && replaces?.includes(digestOfBytesNow(old)) === false)
            throw new FileProblem("ESTALE", path);
          return bytes;
        });
        return true;
      } catch (error) {
        if (error instanceof FileProblem && error.code === "ESTALE") return false;
        throw error;
      }
    },
  };
}

async function checkFolders(workspace: Workspace, path: string): Promise<void> {
  for (let folder = parentFolder(path); folder; folder = parentFolder(folder)) {
    const entry = await workspace.stat(folder);
    if (entry && entry.kind !== "folder") throw new FileProblem("ENOTDIR", path);
  }
}
