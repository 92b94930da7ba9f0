import { MCP_SERVER_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { ToolSettings } from "@/lib/domain/web-search";

export const POST = route(
  {
    summary: "List an MCP server's tools again",
    params: MCP_SERVER_PARAMS,
    answer: json<ToolSettings>(),
  },
  ({ skein, principal, params }) => skein.toolAdmin(principal).checkServer(params.name),
);
