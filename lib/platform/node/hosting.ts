import { assembleSkein } from "@/lib/host/assembly";
import { setSkeinResolver } from "@/lib/host/current-skein";
import { logObserver } from "@/lib/observability/log-observer";
import { log } from "@/lib/platform/common/console-log";
import { readyMessage } from "@/lib/platform/common/operator-messages";
import { openCore } from "./core";
import type { Settings } from "./settings";
import { DataFolder, newToken } from "./storage/data-folder";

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
  const core = await openCore(settings, root, [logObserver(log)]);
  const localToken = newToken();
  const operatorKeys = settings.apiKey ? [localToken, settings.apiKey] : [localToken];
  const access = { url, operatorKeys, setupToken: newToken() };
  const skein = assembleSkein(settings, core, access);
  setSkeinResolver(() => skein);

  return {
    async announce() {
      folder.writeServerInfo({ localUrl, publicUrl: url, token: localToken });
      const needsSetup = await skein.accounts.needsSetup();
      console.log(readyMessage(url, localUrl, needsSetup ? access.setupToken : null));
    },
    async close() {
      await core.close();
      folder.removeServerInfo();
    },
  };
}
