import type { Principal } from "@/lib/domain/principal";
import type { ToolSettings } from "@/lib/domain/web-search";
import type { Skein } from "@/lib/host/current";
import type { ToolAdmin } from "@/lib/host/services/tool-admin";

/** Makes an admin's change, records it, and answers with the settings as they now are. */
export async function change(
  { skein, principal }: { skein: Skein; principal: Principal },
  target: string,
  detail: "saved" | "removed",
  make: (admin: ToolAdmin) => Promise<void>,
): Promise<ToolSettings> {
  const admin = skein.toolAdmin(principal);
  await make(admin);
  await skein.audit.record(principal, { action: "settings.changed", target, detail });
  return admin.settings();
}
