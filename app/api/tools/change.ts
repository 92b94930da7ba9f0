import type { Call } from "@/app/api/_http/handler";
import type { ToolAdmin } from "@/lib/host/tool-admin";

/** Makes an admin's change, records it, and answers with the settings as they now are. */
export async function change(
  { skein, principal }: Pick<Call<object>, "skein" | "principal">,
  target: string,
  detail: "saved" | "removed",
  make: (admin: ToolAdmin) => Promise<void>,
): Promise<Response> {
  const admin = skein.toolAdmin(principal);
  await make(admin);
  await skein.audit.record(principal, { action: "settings.changed", target, detail });
  return detail === "saved" ? Response.json(admin.settings()) : new Response(null, { status: 204 });
}
