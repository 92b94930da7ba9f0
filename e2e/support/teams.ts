import { join } from "node:path";
import { createClient } from "@libsql/client";
import { Agent } from "undici";
import type { Env } from "./process";
import { clientAt, type TestServer } from "./server";

/** Chromium finds every `.localhost` name on this machine. Node has to be told. */
const dispatcher = new Agent({
  connect: {
    lookup: (_host, _options, found) => found(null, [{ address: "127.0.0.1", family: 4 }]),
  },
});

export const keyOf = (team: string) => `the-key-of-${team}`;
export const setupTokenOf = (team: string) => `the-set-up-token-of-the-team-${team}`;

/** Lists `<team>.localhost` for each, with a key, a set-up token and the variables given. */
export function teamsEnv(teams: Record<string, Env>): Env {
  const variables = Object.entries(teams).flatMap(([team, env]) =>
    Object.entries({
      SKEIN_API_KEY: keyOf(team),
      SKEIN_SETUP_TOKEN: setupTokenOf(team),
      ...env,
    }).map(([name, value]) => [`${team.toUpperCase()}_LOCALHOST__${name}`, value]),
  );
  const hosts = Object.keys(teams).map((team) => `${team}.localhost`);
  return { SKEIN_TEAMS: hosts.join(), ...Object.fromEntries(variables) };
}

/** The server as it answers at `<team>.localhost`. */
export function teamAt(server: TestServer, team: string) {
  const url = `http://${team}.localhost:${new URL(server.url).port}`;
  return { ...server, ...clientAt(url, () => keyOf(team), { dispatcher } as RequestInit) };
}

/** The teams that have an alarm pending, from workerd's own records: asking would wake them. */
export async function teamsWithAlarm({ dataDir }: TestServer) {
  const url = `file:${join(dataDir, "edge/teams/metadata.sqlite")}`;
  const database = createClient({ url, timeout: 5_000 });
  const { rows } = await database
    .execute("select actor_name from _cf_ALARM")
    .finally(() => database.close());
  return rows.map((row) => row[0]);
}
