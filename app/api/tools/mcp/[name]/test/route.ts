import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { mcpServerInput } from "@/lib/domain/mcp";

export const POST = route<{ name: string }>(async ({ skein, principal, request, params }) => {
  const admin = skein.toolAdmin(principal);
  const input = await readBody(request, mcpServerInput);
  return Response.json({ tools: await admin.testServer(params.name, input) });
});
