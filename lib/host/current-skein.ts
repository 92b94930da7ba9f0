import type { Audit } from "@/lib/access/audit";
import type { Accounts } from "@/lib/accounts/accounts";
import type { Principal } from "@/lib/domain/principal";
import type { StreamRegistry } from "@/lib/live/stream-registry";
import type { ManagedModels } from "@/lib/models/managed-models";
import type { Attachments } from "@/lib/services/attachments";
import type { Branches } from "@/lib/services/branches";
import type { ChatSearch } from "@/lib/services/chat-search";
import type { Files } from "@/lib/services/files";
import type { ShareTokens } from "@/lib/services/share-tokens";
import type { ToolAdmin } from "@/lib/services/tool-admin";
import type { UsageReports } from "@/lib/services/usage-reports";
import type { Log } from "@/lib/util/log";
import { Problem } from "@/lib/util/problem";
import type { Engine } from "./engine";

/** All that pages and routes may use. They import only its type, which keeps their bundles small. */
export interface Skein {
  engine: Engine;
  accounts: Accounts;
  shareTokens: ShareTokens;
  audit: Audit;
  models: ManagedModels;
  usage: UsageReports;
  files: Files;
  attachments: Attachments;
  branches: Branches;
  streams: StreamRegistry;
  search: ChatSearch;
  /** Refuses anyone who may not manage settings. */
  toolAdmin: (principal: Principal) => ToolAdmin;
  /** False at the edge, which has no processes. */
  canStartProcesses: boolean;
  /** The public address: an origin, with no slash at its end. */
  url: string;
  log: Log;
}

// Next bundles a module more than once, so a variable of this module would not be shared.
const CURRENT = Symbol.for("skein.current");
const shared = globalThis as { [CURRENT]?: () => Skein | undefined };

/** On Node a process has one Skein. At the edge, it is that of the team whose request this is. */
export function setSkeinResolver(find: () => Skein | undefined): void {
  shared[CURRENT] = find;
}

export async function currentSkein(): Promise<Skein> {
  const skein = shared[CURRENT]?.();
  if (!skein) throw new Problem(503, "Skein's engine is not running. Start it with `npm start`.");
  return skein;
}
