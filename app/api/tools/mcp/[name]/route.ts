import { MCP_SERVER_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { mcpServerInput } from "@/lib/domain/mcp";

export const PUT = route(
  {
    summary: "Save an MCP server",
    params: MCP_SERVER_PARAMS,
    body: mcpServerInput,
    answer: "toolSettings",
  },
  ({ skein, principal, params, body }) => skein.toolAdmin(principal).saveServer(params.name, body),
);

export const DELETE = route(
  { summary: "Remove an MCP server", params: MCP_SERVER_PARAMS },
  ({ skein, principal, params }) => skein.toolAdmin(principal).removeServer(params.name),
);
