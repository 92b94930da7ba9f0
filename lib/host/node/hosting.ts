import { Accounts } from "@/lib/access/accounts";
import { Audit } from "@/lib/access/audit";
import { Links } from "@/lib/access/links";
import { UsageReports } from "@/lib/access/usage-reports";
import { setCurrentSkein } from "../current";
import { newId } from "../ids";
import { nodeClock } from "./clock";
import { openCore } from "./core";
import { DataFolder, newToken } from "./data-folder";
import { log } from "./log";
import type { Settings } from "./settings";

export interface Hosting {
  /** Tells the operator, and `skein run`, where the server is. */
  announce(): Promise<void>;
  close(): Promise<void>;
}

/** Opens the claimed data as this process's Skein, for pages and routes served at `localUrl`. */
export async function hostSkein(
  settings: Settings,
  root: string,
  localUrl: string,
): Promise<Hosting> {
  const url = settings.publicUrl ?? localUrl;
  const folder = new DataFolder(settings.dataFolder);
  const core = await openCore(settings, root);
  const localToken = newToken();
  const setupToken = newToken();
  const audit = new Audit(core.database, nodeClock);
  const accounts = new Accounts({
    database: core.database,
    secret: core.secret,
    url,
    clock: nodeClock,
    newId,
    audit,
    onRightsLost: () => core.engine.streams.recheck(),
    operatorKeys: settings.apiKey ? [localToken, settings.apiKey] : [localToken],
    setupToken,
    oidc: settings.oidc,
    log,
  });
  setCurrentSkein({
    engine: core.engine,
    streams: core.engine.streams,
    search: core.search,
    models: core.models,
    usage: new UsageReports(core.database, nodeClock),
    files: core.files,
    toolAdmin: core.toolAdmin,
    attachments: core.attachments,
    accounts,
    links: new Links({
      database: core.database,
      secret: core.secret,
      clock: nodeClock,
      accounts,
      url,
    }),
    audit,
    url,
    log,
  });

  return {
    async announce() {
      folder.writeServerNote({ localUrl, publicUrl: url, token: localToken });
      const lines = [
        `Skein is ready at ${url}${url === localUrl ? "" : ` (listening at ${localUrl})`}`,
      ];
      if (await accounts.needsSetup()) {
        lines.push(
          `Create the first admin with this one-time link: ${url}/setup?token=${setupToken}`,
        );
      }
      console.log(lines.join("\n"));
    },
    async close() {
      await core.close();
      folder.removeServerNote();
    },
  };
}
