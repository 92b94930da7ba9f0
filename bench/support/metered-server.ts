import { connect } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { tempFolder, type Env } from "@/e2e/support/process";
import { startServer, type TestServer } from "@/e2e/support/server";
import type { Message } from "@/lib/domain/message";
import type { Child, Session } from "@/lib/domain/session";
import { programFile } from "./programs";
import { costOf, type Cost, type Usage } from "./usage";
import { until } from "./waiting";

/** For work that would use up the default budget. */
export const LARGE_BUDGET: Env = {
  SKEIN_BUDGET_CALLS: 1_000_000,
  SKEIN_BUDGET_TOKENS: 1e10,
  SKEIN_DAILY_TOKENS: 1e12,
};

/** The production server, with what the scenarios ask of it and a meter of what that costs it. */
export class MeteredServer {
  private constructor(
    readonly http: TestServer,
    private readonly meter: string,
  ) {}

  static async start(env: Env, dataDir?: string): Promise<MeteredServer> {
    const meter = join(tempFolder(), "meter");
    const NODE_OPTIONS = `--import=${pathToFileURL(programFile("meter")).href}`;
    const http = await startServer({ dataDir, env: { ...env, NODE_OPTIONS, BENCH_METER: meter } });
    return new MeteredServer(http, meter);
  }

  usage(): Promise<Usage> {
    return json(connect(this.meter)) as Promise<Usage>;
  }

  costOf(work: () => Promise<unknown>): Promise<Cost> {
    return costOf(() => this.usage(), work);
  }

  /** It has a title, so that no model is asked for one. */
  async newChat(settings: object = {}): Promise<string> {
    const body = { title: "Benchmark", ...settings };
    return (await this.http.json<Session>("/api/sessions", { body })).id;
  }

  async send(id: string, text: string): Promise<void> {
    await this.http.json(`/api/sessions/${id}/messages`, { body: { text } });
  }

  /** Resolves when all the work that the message causes has ended. */
  async ask(id: string, text: string): Promise<void> {
    await this.send(id, text);
    await this.untilQuiet(id);
  }

  untilQuiet(id: string): Promise<void> {
    return until("the chat is quiet", async () => {
      const { busy, status } = await this.http.json<Session>(`/api/sessions/${id}`);
      if (status === "paused") throw new Error("The chat paused before it had finished.");
      return !busy;
    });
  }

  async childrenOf(id: string): Promise<Child[]> {
    return (await this.http.json<{ children: Child[] }>(`/api/sessions/${id}/children`)).children;
  }

  /** The text of its newest replies, oldest first. */
  async repliesOf(id: string): Promise<string[]> {
    const page = await this.http.json<{ messages: Message[] }>(`/api/sessions/${id}/messages`);
    return page.messages.filter(({ role }) => role === "assistant").map(({ text }) => text);
  }
}
