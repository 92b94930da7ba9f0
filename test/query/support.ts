import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, tempFolder } from "@/e2e/support/process";
import { WORKSPACE_LIMITS } from "@/lib/domain/files";
import { nodeClock } from "@/lib/platform/node/clock";
import { ProcessQueryEngine } from "@/lib/platform/node/query/engine";
import { QUERY_LIMITS, type QueryLimits } from "@/lib/platform/node/query/job";
import { DiskFileStore } from "@/lib/platform/node/workspace/disk-file-store";
import { queryTool } from "@/lib/tools/query/query-tool";
import { ReplayGuard } from "@/lib/tools/workspace/replay-guard";
import { Workspace } from "@/lib/tools/workspace/workspace";

/** The tool over one workspace, with no chat around it, so that many queries share a process. */
export function openQueries(limits: Partial<QueryLimits> = {}, fileBytes = 200e6) {
  const store = new DiskFileStore(tempFolder());
  const workspace = new Workspace("chat", {
    store,
    limits: { ...WORKSPACE_LIMITS, fileBytes },
    register: async () => {},
  } as never);
  const folder = join(store.root, workspace.location);
  const engine = new ProcessQueryEngine(ROOT, { ...QUERY_LIMITS, ...limits });
  const tool = queryTool(engine, { usedBy: () => workspace } as never, new ReplayGuard(nodeClock));
  const agent = { session: { cwd: "" }, tree: {} };

  function put(files: Record<string, string | Uint8Array>) {
    for (const [path, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
      fs.writeFileSync(join(folder, path), content);
    }
  }

  /** The answer, or `Error: ` and the refusal. */
  function query(sql: string, output?: string, signal = new AbortController().signal) {
    return tool
      .run(output ? { sql, output } : { sql }, { agent, signal } as never)
      .then(String, (error) => `Error: ${error.message}`);
  }

  return { folder, put, query, read: (path: string) => fs.readFileSync(join(folder, path)) };
}
