import { authorize } from "@/lib/access/policy";
import type { ResourceDeps } from "@/lib/access/resource-store";
import { SettingsStore } from "@/lib/access/settings-store";
import type { Principal } from "@/lib/domain/principal";
import { NO_VERSION } from "@/lib/domain/resource";
import type { SharingSettings, SharingSettingsInput } from "@/lib/domain/shares";
import type { StreamRegistry } from "@/lib/live/stream-registry";

/** What admins allow of share links. */
export class Sharing {
  private readonly rows: SettingsStore<{ publicLinks: boolean }>;

  constructor(private readonly deps: ResourceDeps & { streams: StreamRegistry }) {
    this.rows = new SettingsStore(deps, {
      prefix: "sharing",
      noun: "setting",
      auditTarget: () => "public links",
      auditDetail: ({ publicLinks }) => (publicLinks ? "on" : "off"),
    });
  }

  async allowsPublicLinks(): Promise<boolean> {
    return (await this.stored()).publicLinks;
  }

  settings(principal: Principal): Promise<SharingSettings> {
    authorize(principal, { action: "see-settings" });
    return this.stored();
  }

  async change(
    principal: Principal,
    { publicLinks, version }: SharingSettingsInput,
  ): Promise<SharingSettings> {
    authorize(principal, { action: "manage-settings" });
    const settings = await this.rows.put(principal, "", () => ({ publicLinks }), version);
    await this.deps.streams.recheck();
    return settings;
  }

  private async stored(): Promise<SharingSettings> {
    return (await this.rows.find("")) ?? { publicLinks: true, version: NO_VERSION };
  }
}
