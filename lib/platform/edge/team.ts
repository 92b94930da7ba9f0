import { DurableObject } from "cloudflare:workers";
import { assembleCore, assembleSkein, type Core } from "@/lib/host/assembly";
import type { Skein } from "@/lib/host/current-skein";
import { problemResponse } from "@/lib/net/server/problem-response";
import { required } from "@/lib/util/assert";
import { isProblem, Problem } from "@/lib/util/problem";
import { KeepAliveAlarm } from "./alarm";
import { handleRequest } from "./app";
import type { Env, TeamStub } from "./env";
import { newSecret, openEdgePlatform } from "./platform";
import { TeamRegistry, type EdgeSettings } from "./team-registry";

interface OpenTeam {
  settings: EdgeSettings;
  core: Core;
  skein: Skein;
  alarm: KeepAliveAlarm;
}

/** All of one team: its database, files, secret and engine, and the app over them. */
export class Team extends DurableObject<Env> implements TeamStub {
  private opening: Promise<OpenTeam> | undefined;

  async fetch(request: Request): Promise<Response> {
    try {
      const { skein, settings } = await this.opened();
      const { proxies } = settings;
      return await handleRequest(request, {
        skein,
        proxies,
        assets: this.env.ASSETS,
        state: this.ctx,
      });
    } catch (error) {
      if (isProblem(error)) return problemResponse(new Problem(503, error.message));
      throw error;
    }
  }

  async alarm(): Promise<void> {
    // A team that was taken off the list keeps its data, and does no more work.
    if (!this.listed()) return;
    // First, so that the work is tried again however often opening fails.
    await KeepAliveAlarm.set(this.ctx.storage);
    await (await this.opened()).alarm.onAlarm();
  }

  async start(): Promise<{ needsSetup: boolean }> {
    return { needsSetup: await (await this.opened()).skein.accounts.needsSetup() };
  }

  async stop(): Promise<void> {
    const opened = await this.opening;
    opened?.alarm.keep();
    await opened?.core.close();
  }

  private opened(): Promise<OpenTeam> {
    return (this.opening ??= this.open().catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    }));
  }

  private async open(): Promise<OpenTeam> {
    const { teams, name } = required(this.listed(), "only a listed team is opened");
    const settings = teams.settingsOf(name);
    const platform = await openEdgePlatform(name, settings, this.ctx, this.env.ASSETS);
    const core = await assembleCore(settings, platform);
    const skein = assembleSkein(settings, core, {
      url: settings.url,
      operatorKeys: settings.apiKey ? [settings.apiKey] : [],
      // Unless the operator has set one, nobody knows it.
      setupToken: settings.setupToken ?? newSecret(),
    });
    const alarm = new KeepAliveAlarm(this.ctx.storage, platform.store.writer, core.parts);
    return { settings, core, skein, alarm };
  }

  /** An alarm comes with no host name, so the object finds itself in the list. */
  private listed(): { teams: TeamRegistry; name: string } | undefined {
    const teams = new TeamRegistry(this.env);
    const name = teams.names.find((one) => this.env.TEAMS.idFromName(one).equals(this.ctx.id));
    return name ? { teams, name } : undefined;
  }
}
