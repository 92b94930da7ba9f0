import type { Log } from "@/lib/util/log";
import { Problem } from "@/lib/util/problem";
import type { ServerServices, Services } from "./services";

/** All that pages and routes may use. They import only its type, which keeps their bundles small. */
export interface Skein extends Services, ServerServices {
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
