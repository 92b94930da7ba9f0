import { MCP_SERVER } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { mcpServerInput } from "@/lib/domain/mcp";

export const PUT = route(
  {
    summary: "Save an MCP server",
    params: MCP_SERVER,
    body: mcpServerInput,
    answer: "toolSettings",
  },
  ({ skein, principal, params, body }) => skein.toolAdmin(principal).saveServer(params.name, body),
);

export const DELETE = route(
  { summary: "Remove an MCP server", params: MCP_SERVER },
  ({ skein, principal, params }) => skein.toolAdmin(principal).removeServer(params.name),
);
