import { z } from "zod";
import { wordList } from "@/lib/domain/input-fields";
import { parseInput } from "@/lib/domain/requests";
import {
  teamSettingsOf,
  teamVariables,
  wholeNumber,
  withoutEmptyVariables,
  type TeamSettings,
} from "@/lib/host/settings";
import { Problem } from "@/lib/util/problem";

/** The team at the address where `npm run edge` listens. No host name has a space. */
export const LOCAL_TEAM = "listening address";

const HOST_NAME = /^[a-z\d]+(-+[a-z\d]+)*(\.[a-z\d]+(-+[a-z\d]+)*)*$/;
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const MIN_SETUP_TOKEN_CHARS = 24;
/** These hold for every team that does not set its own. None of them is a key or an address. */
const INHERITED = /^SKEIN_(MAX_|BUDGET_|RESUME_ATTEMPTS$|PROXIES$)/;

const listVariables = z.object({
  SKEIN_TEAMS: wordList
    .refine(
      (hosts) => hosts.every((host) => HOST_NAME.test(host)),
      "must list host names, such as acme.example.com,beta.example.com",
    )
    .refine(
      (hosts) => new Set(hosts.map(prefixOf)).size === hosts.length,
      "must not name a host twice, or two that differ only in dots and dashes",
    )
    .default([]),
  /** Set by `npm run edge` alone. */
  SKEIN_LISTENING_URL: z.url().optional(),
  SKEIN_URL: teamVariables.shape.SKEIN_URL,
});

const ownVariables = teamVariables.extend({
  SKEIN_SHELL: z.literal("simulated", "must be simulated: the edge starts no process").optional(),
  SKEIN_DATABASE_URL: z.never("must be unset: each team has its own database").optional(),
  // Twice as many would not fit a Durable Object's memory.
  SKEIN_MAX_CHILDREN: wholeNumber(0).default(12_000),
  SKEIN_SETUP_TOKEN: z
    .string()
    .regex(
      new RegExp(`^[\\w-]{${MIN_SETUP_TOKEN_CHARS},}$`),
      `must be ${MIN_SETUP_TOKEN_CHARS} or more letters, digits, - and _`,
    )
    .optional(),
});

export interface EdgeSettings extends TeamSettings {
  /** The team's public address. */
  url: string;
  setupToken: string | null;
}

/** The operator's list of teams. A team's name is its host name. Throws a Problem if it is wrong. */
export class TeamRegistry {
  readonly names: string[];
  private readonly variables: Record<string, string>;
  private readonly nameByHost = new Map<string, string>();
  private readonly listening: URL | null;

  constructor(env: Record<string, unknown>) {
    const texts = Object.entries(env).filter(([, value]) => typeof value !== "object");
    this.variables = withoutEmptyVariables(
      Object.fromEntries(texts.map(([name, v]) => [name, String(v)])),
    );
    const list = parseInput(listVariables, this.variables);
    this.listening = URL.parse(list.SKEIN_LISTENING_URL ?? "");
    if (this.listening) {
      const { hostname } = new URL(list.SKEIN_URL ?? this.listening);
      for (const host of [this.listening.hostname, hostname, ...LOOPBACK]) {
        this.nameByHost.set(host, LOCAL_TEAM);
      }
    }
    for (const host of list.SKEIN_TEAMS) this.nameByHost.set(host, host);
    this.names = [...(this.listening ? [LOCAL_TEAM] : []), ...list.SKEIN_TEAMS];
  }

  /** The name of the team at a host. Refuses a host that is not listed. */
  nameForHost(host: string): string {
    const name = this.nameByHost.get(host);
    if (name) return name;
    throw new Problem(421, `No team is served at ${host}. The operator lists them in SKEIN_TEAMS.`);
  }

  /** Throws a Problem that names each variable that is wrong. */
  settingsOf(name: string): EdgeSettings {
    try {
      const environment = this.variablesOf(name);
      const values = parseInput(ownVariables, environment);
      const settings = teamSettingsOf(values, environment);
      const url = settings.publicUrl ?? this.usualUrlOf(name);
      return { ...settings, url, setupToken: values.SKEIN_SETUP_TOKEN ?? null };
    } catch (error) {
      if (name === LOCAL_TEAM || !(error instanceof Problem)) throw error;
      const whose = `Among the settings of ${name}, which begin with ${prefixOf(name)}`;
      throw new Problem(error.status, `${whose}: ${error.message}`);
    }
  }

  private variablesOf(name: string): Record<string, string> {
    if (name === LOCAL_TEAM) return this.variables;
    const prefix = prefixOf(name);
    const all = Object.entries(this.variables);
    const own = all.flatMap(([variable, value]): [string, string][] =>
      variable.startsWith(prefix) ? [[variable.slice(prefix.length), value]] : [],
    );
    return Object.fromEntries([...all.filter(([variable]) => INHERITED.test(variable)), ...own]);
  }

  private usualUrlOf(name: string): string {
    if (!this.listening) return `https://${name}`;
    return name === LOCAL_TEAM ? this.listening.origin : `http://${name}:${this.listening.port}`;
  }
}

/** `acme.example.com` has variables such as `ACME_EXAMPLE_COM__OPENAI_API_KEY`. */
function prefixOf(host: string): string {
  return `${host.toUpperCase().replace(/[.-]+/g, "_")}__`;
}
