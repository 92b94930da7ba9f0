import { MCP_SERVER_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";

export const POST = route(
  {
    summary: "List an MCP server's tools again",
    params: MCP_SERVER_PARAMS,
    answer: "toolSettings",
  },
  async ({ skein, principal, params }) => {
    const admin = skein.toolAdmin(principal);
    await admin.checkServer(params.name);
    return admin.settings();
  },
);
