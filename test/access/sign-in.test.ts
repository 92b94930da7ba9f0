import { expect, test } from "vitest";
import { ADMIN } from "@/e2e/support/server";
import * as limits from "@/lib/accounts/guess-limiter";
import { OPERATOR } from "@/lib/domain/principal";
import { nodeClock } from "@/lib/platform/node/clock";
import { cookieOf, from, HERE, installation, outcomesOf, SETUP } from "./installation";

test.each([0, 1])(
  "a set-up that crashes after %i writes leaves a server that can be claimed or entered",
  async (writes) => {
    const { accounts, world } = await installation();
    world.writesLeft = writes;
    await expect(accounts.setUp(SETUP)).rejects.toThrow(/./);
    world.writesLeft = Infinity;

    if (await accounts.needsSetup()) await accounts.setUp(SETUP);
    const { person } = await accounts.passwords.signIn(ADMIN, HERE);
    expect(person).toMatchObject({ role: "admin", isFirstAdmin: true });
    expect(await accounts.people.list(OPERATOR)).toHaveLength(1);
  },
);

test("set-ups that race make one admin, and the winner's password is the one that works", async () => {
  const { accounts } = await installation();
  const rivals = [1, 2, 3].map((n) => ({ ...SETUP, password: `passphrase ${n}` }));
  expect(await outcomesOf(rivals.map((rival) => accounts.setUp(rival)))).toEqual([
    "done",
    403,
    403,
  ]);
  expect((await accounts.passwords.signIn(rivals[0]!, HERE)).person.name).toBe(ADMIN.name);
});

test("a member whom the operator invites first does not use up the set-up link", async () => {
  const { accounts, add } = await installation();
  await add("member");
  expect((await accounts.setUp(SETUP)).person.isFirstAdmin).toBe(true);
});

test("a sign-out that cannot be stored is not reported as done", async () => {
  const { accounts, world } = await installation();
  const cookie = cookieOf(await accounts.setUp(SETUP));
  world.writesLeft = 0;
  await expect(accounts.signOut(cookie)).rejects.toMatchObject({ status: 503 });
});

test("guesses sent together stop their sender for a minute, and nobody else", async () => {
  const { accounts, world } = await installation();
  const { passwords } = accounts;
  await accounts.setUp(SETUP);
  const allowed = limits.MAX_GUESSES_PER_CLIENT_AND_ACCOUNT;
  const guesses = Array.from({ length: allowed + 2 }, (_, n) =>
    passwords.signIn({ ...ADMIN, password: `guess ${n}` }, HERE),
  );
  expect(await outcomesOf(guesses)).toEqual([...Array(allowed).fill(401), 429, 429]);
  expect((await passwords.signIn(ADMIN, from("192.0.2.2"))).person.name).toBe(ADMIN.name);

  world.now += 45_000;
  await expect(passwords.signIn(ADMIN, HERE)).rejects.toThrow("Try again in 15 s");
  world.now += 15_000;
  expect((await passwords.signIn(ADMIN, HERE)).person.name).toBe(ADMIN.name);
});

function guessing() {
  const limit = new limits.GuessLimiter({ ...nodeClock, steadyNow: () => 0 });
  return (address: string, account: string, isRight = false) =>
    limit.tryPassword(from(address), account, async () => isRight).catch((error) => error.status);
}

test("signing in often is not limited", async () => {
  const guess = guessing();
  for (let n = 0; n <= limits.MAX_GUESSES_PER_CLIENT; n++) {
    expect(await guess("192.0.2.1", ADMIN.email, true)).toBe(true);
  }
});

test.each([
  ["192.0.2.1", "::ffff:192.0.2.1", "::ffff:192.0.2.2"],
  ["2001:db8::1", "2001:db8:0:0:ffff::2", "2001:db8:0:1::1"],
])("varying the email does not free %s, nor does moving to %s", async (client, same, other) => {
  const guess = guessing();
  for (let n = 0; n < limits.MAX_GUESSES_PER_CLIENT; n++) await guess(client, `${n}@example.com`);
  expect(await guess(same, ADMIN.email)).toBe(429);
  expect(await guess(other, ADMIN.email, true)).toBe(true);
});

test("many clients that guess at one account each get few guesses, and its owner gets in", async () => {
  const guess = guessing();
  for (let n = 1; n <= limits.ATTACK_THRESHOLD; n++) await guess(`192.0.2.${n}`, ADMIN.email);
  for (let n = 0; n < limits.MAX_GUESSES_UNDER_ATTACK; n++) {
    expect(await guess("198.51.100.1", ADMIN.email)).toBe(false);
  }
  expect(await guess("198.51.100.1", ADMIN.email)).toBe(429);
  expect(await guess("198.51.100.2", ADMIN.email, true)).toBe(true);
});

test("guesses at invitation and reset tokens stop their sender only", async () => {
  const { invites, passwords } = (await installation()).accounts;
  const { token } = await invites.create(OPERATOR, "member");
  for (let n = 0; n < limits.MAX_GUESSES_PER_CLIENT / 2; n++) {
    const guesses = [invites.preview(`${n}`, HERE), passwords.previewReset(`${n}`, HERE)];
    expect(await outcomesOf(guesses)).toEqual([404, 404]);
  }
  await expect(invites.accept(token, ADMIN, HERE)).rejects.toMatchObject({ status: 429 });
  expect((await invites.accept(token, ADMIN, from("192.0.2.2"))).person.role).toBe("member");
});
