import { MCP_SERVER_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { mcpServerInput, type McpToolSummary } from "@/lib/domain/mcp";

export const POST = route(
  {
    summary: "Test an MCP server without saving it",
    params: MCP_SERVER_PARAMS,
    body: mcpServerInput,
    answer: json<{ tools: McpToolSummary[] }>(),
  },
  async ({ skein, principal, params, body }) => ({
    tools: await skein.toolAdmin(principal).testServer(params.name, body),
  }),
);
