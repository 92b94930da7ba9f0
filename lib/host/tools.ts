import type { Tool } from "@/lib/agent/tool";
import { createSealer } from "@/lib/models/sealing";
import { HttpClient } from "@/lib/net/http-client";
import { McpServers } from "@/lib/tools/mcp/servers";
import { Commands } from "@/lib/tools/shell/commands";
import { shellTool } from "@/lib/tools/shell/shell-tool";
import { fetchTool } from "@/lib/tools/web/fetch-tool";
import { WebSearch } from "@/lib/tools/web/web-search";
import { fileTools } from "@/lib/tools/workspace/file-tools";
import { Workspaces } from "@/lib/tools/workspace/workspaces";
import type { Runtime } from "./runtime";

/** The tools that reach beyond the server. */
export interface Web {
  fetch: Tool;
  search: WebSearch;
  mcp: McpServers;
}

export async function openWeb(
  runtime: Pick<Runtime, "web" | "store" | "secret" | "clock" | "log">,
): Promise<Web> {
  const { clock, log } = runtime;
  const { database } = runtime.store;
  const { guarded, send, readPage, namedServers } = runtime.web;
  const sealer = await createSealer(runtime.secret);
  const search = new WebSearch(database, sealer, new HttpClient(send, clock));
  const mcp = new McpServers({ database, sealer, send, clock, log, named: namedServers });
  await Promise.all([search.load(), mcp.load()]);
  return { fetch: fetchTool(guarded, readPage, clock), search, mcp };
}

/** The chats' workspaces, and the tools over them. */
export function openWorkspaces(runtime: Pick<Runtime, "workspace" | "store" | "clock" | "log">): {
  workspaces: Workspaces;
  tools: Tool[];
} {
  const { workspace, store, clock, log } = runtime;
  const workspaces = new Workspaces(workspace.files, store, log);
  const commands = new Commands(workspace.shell, workspaces, clock);
  return { workspaces, tools: [...fileTools(workspaces, clock), shellTool(commands, workspaces)] };
}
