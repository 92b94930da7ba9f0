import type { Namespace } from "cloudflare:workers";

export interface Assets {
  fetch(request: Request | URL): Promise<Response>;
}

/** A team's Durable Object, as the worker calls it. */
export interface TeamStub {
  fetch(request: Request): Promise<Response>;
  /** Picks up unfinished work, and says whether the team still needs its first admin. */
  start(): Promise<{ needsSetup: boolean }>;
  /** Suspends all work until the next start. */
  stop(): Promise<void>;
}

/** The bindings of edge/wrangler.json, and the operator's variables and secrets. */
export interface Env extends Record<string, unknown> {
  TEAMS: Namespace<TeamStub>;
  ASSETS: Assets;
}

/** Cloudflare sets it on every request, in place of whatever the client sent under its name. */
export const PEER_HEADER = "cf-connecting-ip";
