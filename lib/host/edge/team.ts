import { DurableObject } from "cloudflare:workers";
import { isProblem, Problem } from "@/lib/domain/problem";
import { assembleCore, assembleSkein, type Core } from "../assembly";
import type { Skein } from "../current";
import { problemResponse } from "../http/problem-response";
import { Alarm } from "./alarm";
import { answer } from "./app";
import type { Env, TeamCalls } from "./env";
import { newSecret, openRuntime } from "./runtime";
import { Teams, type EdgeSettings } from "./teams";

interface Opened {
  settings: EdgeSettings;
  core: Core;
  skein: Skein;
  alarm: Alarm;
}

/** All of one team: its database, files, secret and engine, and the app over them. */
export class Team extends DurableObject<Env> implements TeamCalls {
  private opening: Promise<Opened> | undefined;

  async fetch(request: Request): Promise<Response> {
    try {
      const { skein, settings } = await this.opened();
      const { proxies } = settings;
      return await answer(request, { skein, proxies, assets: this.env.ASSETS, state: this.ctx });
    } catch (error) {
      if (isProblem(error)) return problemResponse(new Problem(503, error.message));
      throw error;
    }
  }

  async alarm(): Promise<void> {
    // A team that was taken off the list keeps its data, and does no more work.
    if (!this.listed()) return;
    // First, so that the work is tried again however often opening fails.
    await Alarm.set(this.ctx.storage);
    await (await this.opened()).alarm.rang();
  }

  async start(): Promise<{ needsSetup: boolean }> {
    return { needsSetup: await (await this.opened()).skein.accounts.needsSetup() };
  }

  async stop(): Promise<void> {
    const opened = await this.opening;
    opened?.alarm.keep();
    await opened?.core.close();
  }

  private opened(): Promise<Opened> {
    return (this.opening ??= this.open().catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    }));
  }

  private async open(): Promise<Opened> {
    const { teams, name } = this.listed()!;
    const settings = teams.settingsOf(name);
    const runtime = await openRuntime(name, settings, this.ctx, this.env.ASSETS);
    const core = await assembleCore(settings, runtime);
    const skein = assembleSkein(settings, core, {
      url: settings.url,
      operatorKeys: settings.apiKey ? [settings.apiKey] : [],
      // Unless the operator has set one, nobody knows it.
      setupToken: settings.setupToken ?? newSecret(),
    });
    const alarm = new Alarm(this.ctx.storage, runtime.store.writer, skein.engine.manager);
    return { settings, core, skein, alarm };
  }

  /** An alarm comes with no host name, so the object finds itself in the list. */
  private listed(): { teams: Teams; name: string } | undefined {
    const teams = new Teams(this.env);
    const name = teams.names.find((one) => this.env.TEAMS.idFromName(one).equals(this.ctx.id));
    return name ? { teams, name } : undefined;
  }
}
