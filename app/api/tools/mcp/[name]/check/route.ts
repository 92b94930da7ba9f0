import { MCP_SERVER } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";

export const POST = route(
  { summary: "List an MCP server's tools again", params: MCP_SERVER, answer: "toolSettings" },
  async ({ skein, principal, params }) => {
    const admin = skein.toolAdmin(principal);
    await admin.checkServer(params.name);
    return admin.settings();
  },
);
