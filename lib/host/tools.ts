import type { Audit } from "@/lib/access/audit";
import type { Tool } from "@/lib/agent/tool-calls/tool";
import { HttpClient } from "@/lib/net/http-client";
import { Documents } from "@/lib/tools/documents/documents";
import { McpServers } from "@/lib/tools/mcp/servers";
import { queryTool } from "@/lib/tools/query/query-tool";
import { ShellRunner } from "@/lib/tools/shell/shell-runner";
import { shellTool } from "@/lib/tools/shell/shell-tool";
import { webFetchTool } from "@/lib/tools/web/fetch-tool";
import { WebSearch } from "@/lib/tools/web/web-search";
import { fileTools } from "@/lib/tools/workspace/file-tools";
import { ReplayGuard } from "@/lib/tools/workspace/replay-guard";
import { workflowFiles } from "@/lib/tools/workspace/workflow-files";
import { Workspaces } from "@/lib/tools/workspace/workspaces";
import { createSealer } from "@/lib/util/sealing";
import type { WorkflowFiles } from "@/lib/workflows/files";
import type { Platform } from "./platform";

/** Of the memory that a platform has for its work, how much may hold what documents say. */
const DOCUMENT_CACHE_SHARE = 1 / 8;

/** The tools that reach beyond the server. */
interface WebTools {
  fetch: Tool;
  search: WebSearch;
  mcp: McpServers;
}

export async function openWebTools(
  platform: Pick<Platform, "web" | "store" | "secret" | "clock" | "log">,
  audit: Audit,
  files: { workspaces: Workspaces; documents: Documents },
): Promise<WebTools> {
  const { clock, log } = platform;
  const { database } = platform.store;
  const { guardedClient, send, readPage, operatorServers } = platform.web;
  const sealer = await createSealer(platform.secret);
  const search = new WebSearch({ database, audit, clock }, sealer, new HttpClient(send, clock));
  const mcp = new McpServers({ database, audit, sealer, send, clock, log, operatorServers });
  await Promise.all([search.load(), mcp.load()]);
  return { fetch: webFetchTool({ ...files, client: guardedClient, readPage, clock }), search, mcp };
}

/** The chats' workspaces, and the tools over them. */
export function openWorkspaces(
  platform: Pick<
    Platform,
    "workspace" | "documentReader" | "memoryBytes" | "store" | "clock" | "log"
  >,
): {
  documents: Documents;
  workspaces: Workspaces;
  workflowFiles: WorkflowFiles;
  tools: Tool[];
} {
  const { workspace, store, clock, log } = platform;
  const workspaces = new Workspaces(workspace.files, store, log, workspace.limits);
  const documents = new Documents(
    platform.documentReader,
    clock,
    platform.memoryBytes * DOCUMENT_CACHE_SHARE,
  );
  const replays = new ReplayGuard(clock);
  const commands = new ShellRunner(workspace.shell, workspaces, clock);
  return {
    workspaces,
    documents,
    tools: [
      ...fileTools(workspaces, documents, replays, clock),
      shellTool(commands, workspaces),
      queryTool(workspace.queries, workspaces, replays),
    ],
    workflowFiles: workflowFiles(workspaces, documents),
  };
}
