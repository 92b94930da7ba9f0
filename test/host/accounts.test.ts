import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT, tempFolder } from "@/e2e/support/process";
import { ADMIN } from "@/e2e/support/server";
import { Accounts } from "@/lib/access/accounts";
import {
  MAX_ATTEMPTS_PER_EMAIL,
  MAX_ATTEMPTS_TOTAL,
  SignInLimit,
} from "@/lib/access/sign-in-limit";
import { newId } from "@/lib/host/ids";
import { nodeClock } from "@/lib/host/node/clock";
import { openDatabase } from "@/lib/host/node/database";
import { users } from "@/lib/store/schema/accounts";
import { openStore } from "@/lib/store/store";

const SETUP = { ...ADMIN, token: "the-set-up-token" };

/** A real database whose writes can be cut off, as a crash cuts them off. */
async function installation() {
  const url = `file:${join(tempFolder(), "skein.db")}`;
  const connection = await openDatabase({ url }, join(ROOT, "drizzle"));
  onTestFinished(() => connection.close());
  const world = { writesLeft: Infinity, now: 0 };
  const write = (statements) =>
    world.writesLeft-- > 0 ? connection.write(statements) : Promise.reject(new Error("crashed"));
  const { database } = await openStore({ ...connection, write }, nodeClock, newId, () => {});
  const start = () =>
    new Accounts({
      database,
      secret: "a secret that is long enough to sign cookies",
      url: "http://localhost",
      clock: { ...nodeClock, now: () => world.now },
      operatorKeys: [],
      setupToken: SETUP.token,
    });
  return { world, start, accounts: start(), users: () => database.select().from(users) };
}

const cookieFrom = ({ headers }) =>
  new Headers({ cookie: headers.get("set-cookie").split(";")[0] });

test.each([0, 1, 2, 3])(
  "a set-up that crashes after %i writes leaves a server that can be claimed or entered",
  async (writes) => {
    const server = await installation();
    server.world.writesLeft = writes;
    await expect(server.accounts.setUp(SETUP)).rejects.toThrow(/./);
    server.world.writesLeft = Infinity;

    const restarted = server.start();
    if (await restarted.needsSetup()) await restarted.setUp(SETUP);
    const { person } = await restarted.signIn(ADMIN);
    expect(person).toMatchObject({ role: "admin", isFirstAdmin: true });
    expect(await server.users()).toHaveLength(1);
  },
);

test("set-ups that race make one admin, and the winner's password is the one that works", async () => {
  const server = await installation();
  const rivals = [1, 2, 3].map((n) => ({ ...SETUP, password: `passphrase ${n}` }));
  const outcomes = await Promise.allSettled(rivals.map((rival) => server.accounts.setUp(rival)));

  const winners = rivals.filter((_, index) => outcomes[index]!.status === "fulfilled");
  expect(winners).toHaveLength(1);
  expect(await server.users()).toHaveLength(1);
  expect((await server.accounts.signIn(winners[0]!)).person.name).toBe(ADMIN.name);
});

test("a sign-out that cannot be stored is not reported as done", async () => {
  const { accounts, world } = await installation();
  const cookie = cookieFrom(await accounts.setUp(SETUP));
  world.writesLeft = 0;
  await expect(accounts.signOut(cookie)).rejects.toMatchObject({ status: 503 });
});

test("guesses sent together are limited, the right password included, for a minute", async () => {
  const { accounts, world } = await installation();
  await accounts.setUp(SETUP);
  const guesses = Array.from({ length: MAX_ATTEMPTS_PER_EMAIL + 2 }, (_, n) =>
    accounts.signIn({ ...ADMIN, password: `guess ${n}` }).catch((error) => error.status),
  );
  expect(await Promise.all(guesses)).toEqual([
    ...Array(MAX_ATTEMPTS_PER_EMAIL).fill(401),
    429,
    429,
  ]);

  world.now += 45_000;
  await expect(accounts.signIn(ADMIN)).rejects.toThrow("Try again in 15 s");
  world.now += 15_000;
  expect((await accounts.signIn(ADMIN)).person.name).toBe(ADMIN.name);
});

test("signing in often is not limited", async () => {
  const { accounts } = await installation();
  const { person } = await accounts.setUp(SETUP);
  for (let n = 0; n <= MAX_ATTEMPTS_PER_EMAIL; n++) {
    expect(await accounts.identify(cookieFrom(await accounts.signIn(ADMIN)))).toEqual(person);
  }
});

test("varying the address does not escape the limit", () => {
  const limit = new SignInLimit({ ...nodeClock, now: () => 0 });
  for (let n = 0; n < MAX_ATTEMPTS_TOTAL; n++) limit.count(`${n}@example.com`);
  expect(() => limit.count("another@example.com")).toThrow("Too many sign-in attempts");
});
