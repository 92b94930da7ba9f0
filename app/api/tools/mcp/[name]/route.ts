import { MCP_SERVER } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { change } from "@/app/api/tools/change";
import { mcpServerInput } from "@/lib/domain/mcp";

export const PUT = route(
  {
    summary: "Save an MCP server",
    params: MCP_SERVER,
    body: mcpServerInput,
    answer: "toolSettings",
  },
  ({ params, body, ...call }) =>
    change(call, `tools/mcp/${params.name}`, "saved", (admin) =>
      admin.saveServer(params.name, body),
    ),
);

export const DELETE = route(
  { summary: "Remove an MCP server", params: MCP_SERVER },
  async ({ params, ...call }) => {
    await change(call, `tools/mcp/${params.name}`, "removed", (admin) =>
      admin.removeServer(params.name),
    );
  },
);
