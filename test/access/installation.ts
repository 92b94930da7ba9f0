import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ROOT, tempFolder } from "@/e2e/support/process";
import { ADMIN } from "@/e2e/support/server";
import { Audit } from "@/lib/access/audit";
import { Accounts } from "@/lib/accounts/accounts";
import { OPERATOR, type TeamRole } from "@/lib/domain/principal";
import { CLIENT_ADDRESS_HEADER } from "@/lib/net/server/request-checks";
import { nodeClock } from "@/lib/platform/node/clock";
import { openDatabase } from "@/lib/platform/node/storage/database";
import { openStore } from "@/lib/store/store";
import { newId } from "@/lib/util/ids";

export const SETUP = { ...ADMIN, token: "the-set-up-token" };

/** The headers of a request from this address. */
export const from = (address: string) => new Headers({ [CLIENT_ADDRESS_HEADER]: address });
export const HERE = from("192.0.2.1");

export const cookieOf = ({ headers }) =>
  new Headers({ cookie: headers.get("set-cookie").split(";")[0] });
export const bearer = (key: string) => new Headers({ authorization: `Bearer ${key}` });

/** The status of each refusal, and "done" for the rest. */
export const outcomesOf = (attempts: Promise<unknown>[]) =>
  Promise.all(
    attempts.map((attempt) =>
      attempt.then(
        () => "done",
        (error) => error.status,
      ),
    ),
  );

/** Accounts on a real database whose writes can be cut off, as a crash cuts them off. */
export async function installation(folder = tempFolder()) {
  const url = `file:${join(folder, "skein.db")}`;
  const connection = await openDatabase({ url }, join(ROOT, "drizzle"));
  onTestFinished(() => connection.close());
  const world = { writesLeft: Number.MAX_SAFE_INTEGER, now: 0 };
  const write = (statements) =>
    world.writesLeft-- > 0 ? connection.write(statements) : Promise.reject(new Error("crashed"));
  const { database } = await openStore({
    connection: { ...connection, write },
    clock: nodeClock,
    newId,
    log: () => {},
    onDeposed: () => {},
  });
  const clock = { ...nodeClock, now: () => world.now, steadyNow: () => world.now };
  const audit = new Audit(database, clock);
  const accounts = new Accounts({
    database,
    secret: "a secret that is long enough to sign cookies",
    url: "http://localhost",
    clock,
    newId,
    audit,
    onRightsLost: async () => {},
    onRemoved: async () => {},
    oidc: null,
    log: () => {},
    operatorKeys: [],
    setupToken: SETUP.token,
  });

  async function add(role: TeamRole, name: string = role) {
    world.now++;
    const account = { name, email: `${name}@example.com`, password: ADMIN.password };
    const { token } = await accounts.invites.create(OPERATOR, role);
    const signedIn = await accounts.invites.accept(token, account, HERE);
    return { ...signedIn.person, ...account, cookie: cookieOf(signedIn) };
  }
  return { folder, world, accounts, audit, database, add };
}
