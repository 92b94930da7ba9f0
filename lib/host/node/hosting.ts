import { assembleSkein } from "../assembly";
import { findSkeinWith } from "../current";
import { readyNotice, setupNotice } from "../notices";
import { workLog } from "../observing/work-log";
import { openCore } from "./core";
import { DataFolder, newToken } from "./storage/data-folder";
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
  findSkeinWith(() => skein);

  return {
    async announce() {
      folder.writeServerNote({ localUrl, publicUrl: url, token: localToken });
      const lines = [readyNotice(url, localUrl)];
      if (await skein.accounts.needsSetup()) lines.push(setupNotice(url, entrance.setupToken));
      console.log(lines.join("\n"));
    },
    async close() {
      await core.close();
      folder.removeServerNote();
    },
  };
}
