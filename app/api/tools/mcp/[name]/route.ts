import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { change } from "@/app/api/tools/change";
import { mcpServerInput } from "@/lib/domain/mcp";

export const PUT = route<{ name: string }>(({ params: { name }, ...call }) =>
  change(call, `tools/mcp/${name}`, "saved", async (admin) =>
    admin.saveServer(name, await readBody(call.request, mcpServerInput)),
  ),
);

export const DELETE = route<{ name: string }>(({ params: { name }, ...call }) =>
  change(call, `tools/mcp/${name}`, "removed", (admin) => admin.removeServer(name)),
);
