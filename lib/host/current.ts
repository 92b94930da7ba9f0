import type { Accounts } from "@/lib/access/accounts";
import type { Audit } from "@/lib/access/audit";
import type { Links } from "@/lib/access/links";
import type { UsageReports } from "@/lib/access/usage-reports";
import type { Log } from "@/lib/domain/log";
import type { Principal } from "@/lib/domain/principal";
import { Problem } from "@/lib/domain/problem";
import type { Streams } from "@/lib/live/streams";
import type { ManagedModels } from "@/lib/models/models";
import type { Attachments } from "./services/attachments/attachments";
import type { Branches } from "./services/branches";
import type { Engine } from "./engine";
import type { Files } from "./services/files";
import type { Search } from "./services/search";
import type { ToolAdmin } from "./services/tool-admin";

/** All that pages and routes may use. They import only its type, which keeps their bundles small. */
export interface Skein {
  engine: Engine;
  accounts: Accounts;
  links: Links;
  audit: Audit;
  models: ManagedModels;
  usage: UsageReports;
  files: Files;
  attachments: Attachments;
  branches: Branches;
  streams: Streams;
  search: Search;
  /** Refuses anyone who may not manage settings. */
  toolAdmin: (principal: Principal) => ToolAdmin;
  /** False at the edge, which has no processes. */
  startsPrograms: boolean;
  /** The public address: an origin, with no slash at its end. */
  url: string;
  log: Log;
}

// Next bundles a module more than once, so a variable of this module would not be shared.
const CURRENT = Symbol.for("skein.current");
const shared = globalThis as { [CURRENT]?: () => Skein | undefined };

/** On Node a process has one Skein. At the edge, it is that of the team whose request this is. */
export function findSkeinWith(find: () => Skein | undefined): void {
  shared[CURRENT] = find;
}

export async function currentSkein(): Promise<Skein> {
  const skein = shared[CURRENT]?.();
  if (!skein) throw new Problem(503, "Skein's engine is not running. Start it with `npm start`.");
  return skein;
}
