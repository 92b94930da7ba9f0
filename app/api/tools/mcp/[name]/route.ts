import { MCP_SERVER_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { mcpServerInput } from "@/lib/domain/mcp";
import { versionQuery } from "@/lib/domain/resource-requests";
import type { ToolSettings } from "@/lib/domain/web-search";

export const PUT = route(
  {
    summary: "Save an MCP server",
    params: MCP_SERVER_PARAMS,
    body: mcpServerInput,
    answer: json<ToolSettings>(),
  },
  ({ skein, principal, params, body }) => skein.toolAdmin(principal).saveServer(params.name, body),
);

export const DELETE = route(
  { summary: "Remove an MCP server", params: MCP_SERVER_PARAMS, query: versionQuery },
  ({ skein, principal, params, query }) =>
    skein.toolAdmin(principal).removeServer(params.name, query.version),
);
