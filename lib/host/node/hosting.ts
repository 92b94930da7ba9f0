import { assembleSkein, setupNotice } from "../assembly";
import { setCurrentSkein } from "../current";
import { workLog } from "../observing/work-log";
import { openCore } from "./core";
import { DataFolder, newToken } from "./data-folder";
import { log } from "../log";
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
  const core = await openCore(settings, root, [workLog(log)]);
  const localToken = newToken();
  const operatorKeys = settings.apiKey ? [localToken, settings.apiKey] : [localToken];
  const entrance = { url, operatorKeys, setupToken: newToken() };
  const skein = assembleSkein(settings, core, entrance);
  setCurrentSkein(skein);

  return {
    async announce() {
      folder.writeServerNote({ localUrl, publicUrl: url, token: localToken });
      const lines = [
        `Skein is ready at ${url}${url === localUrl ? "" : ` (listening at ${localUrl})`}`,
      ];
      if (await skein.accounts.needsSetup()) lines.push(setupNotice(entrance));
      console.log(lines.join("\n"));
    },
    async close() {
      await core.close();
      folder.removeServerNote();
    },
  };
}
