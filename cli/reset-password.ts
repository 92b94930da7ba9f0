import { Audit } from "@/lib/access/audit";
import { AccountStore } from "@/lib/accounts/account-store";
import { Passwords } from "@/lib/accounts/passwords";
import { resetRequest } from "@/lib/domain/accounts";
import { OPERATOR } from "@/lib/domain/principal";
import { parseInput } from "@/lib/domain/requests";
import { RESET_HOURS, type OneTimeLink } from "@/lib/domain/team";
import { log } from "@/lib/platform/common/console-log";
import { nodeClock } from "@/lib/platform/node/clock";
import { openStorage } from "@/lib/platform/node/core";
import { localUrlOf } from "@/lib/platform/node/http/listen";
import type { Settings } from "@/lib/platform/node/settings";
import type { ServerInfo } from "@/lib/platform/node/storage/data-folder";
import { newId } from "@/lib/util/ids";
import { Problem, type ProblemDocument } from "@/lib/util/problem";
import { claimOrFindServer, assertDatabaseExists } from "./data-owner";
import type { CliProgram } from "./program";
import { SERVER_WAIT_SECONDS } from "./retry";

/** Prints a reset link, so that no password passes through a terminal or its history. */
export async function resetPassword(
  given: string,
  settings: Settings,
  { root }: CliProgram,
): Promise<void> {
  const { email } = parseInput(resetRequest, { email: given });
  assertDatabaseExists(settings);
  const owner = await claimOrFindServer(settings, console.error);
  const link =
    owner === "claimed" ? await issue(email, settings, root) : await askServer(email, owner);
  const first = owner === "claimed" ? "Start Skein, then open" : "Open";
  console.error(
    `${first} this link to choose a password. It works once, for ${RESET_HOURS} hours.`,
  );
  console.log(link.url);
}

/** Without the engine, which would pick up unfinished work. */
async function issue(email: string, settings: Settings, root: string): Promise<OneTimeLink> {
  const storage = await openStorage(settings, root);
  const { database } = storage.store;
  const roster = new AccountStore({
    database,
    secret: storage.secret,
    url: settings.publicUrl ?? localUrlOf(settings.host, settings.port).origin,
    clock: nodeClock,
    newId,
    audit: new Audit(database, nodeClock),
    log,
    onRightsLost: async () => {},
  });
  return new Passwords(roster).issueReset(OPERATOR, email).finally(() => storage.close());
}

async function askServer(email: string, { localUrl, token }: ServerInfo): Promise<OneTimeLink> {
  const response = await fetch(`${localUrl}/api/resets`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify({ email }),
    signal: AbortSignal.timeout(SERVER_WAIT_SECONDS * 1000),
  }).catch((cause: unknown) => {
    throw new Problem(503, `The server at ${localUrl} does not answer. Try again.`, { cause });
  });
  if (response.ok) return (await response.json()) as OneTimeLink;
  throw new Problem(response.status, ((await response.json()) as ProblemDocument).detail);
}
