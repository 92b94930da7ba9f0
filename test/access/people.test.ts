import { expect, test } from "vitest";
import { ADMIN } from "@/e2e/support/server";
import { LAST_USED_RESOLUTION_MS } from "@/lib/accounts/api-keys";
import * as tables from "@/lib/db/schema/accounts";
import { OPERATOR } from "@/lib/domain/principal";
import { INVITE_DAYS, MAX_KEYS_PER_PERSON, RESET_HOURS } from "@/lib/domain/team";
import { bearer, cookieOf, HERE, installation, outcomesOf } from "./installation";

const HOUR_MS = 3_600_000;
const NEW_PASSWORD = "another long passphrase";
const account = (name: string) => ({ ...ADMIN, name, email: `${name}@example.com` });

test("of those who race for one invitation, one joins", async () => {
  const { invites, people } = (await installation()).accounts;
  const { token } = await invites.create(OPERATOR, "viewer");
  const joins = ["a", "b", "c"].map((name) => invites.accept(token, account(name), HERE));
  expect(await outcomesOf(joins)).toEqual(expect.arrayContaining(["done", 404]));
  expect(await people.list(OPERATOR)).toMatchObject([{ role: "viewer" }]);
});

test("neither a taken email nor a failed write uses an invitation up", async () => {
  const { accounts, world, add } = await installation();
  const { invites } = accounts;
  const member = await add("member");
  const { token } = await invites.create(OPERATOR, "member");
  await expect(invites.accept(token, member, HERE)).rejects.toThrow("already has an account");
  world.writesLeft = 0;
  await expect(invites.accept(token, ADMIN, HERE)).rejects.toMatchObject({ status: 503 });
  world.writesLeft = Infinity;
  expect((await invites.accept(token, ADMIN, HERE)).person.role).toBe("member");
});

test("the list of invitations tells namesakes apart, and a newcomer is told the plain name", async () => {
  const { accounts, add } = await installation();
  const [one, other] = [await add("admin", "Sam"), await add("admin", "other")];
  await accounts.people.rename(other, "Sam");
  const { token } = await accounts.invites.create(one, "member");
  await accounts.invites.create(other, "member");
  const names = (await accounts.invites.list(one)).map(({ invitedBy }) => invitedBy);
  expect(names.toSorted()).toEqual(["Sam (1)", "Sam (2)"]);
  expect((await accounts.invites.preview(token, HERE)).invitedBy).toBe("Sam");
});

test("the audit log puts settings into words", async () => {
  const { audit, database } = await installation();
  const subjects = {
    "models/spare": "the model connection spare",
    "prices/spare/models/big": "the price of spare/models/big",
    "tools/mcp/search": "the MCP server search",
    "tools/search": "the search endpoint",
    "public links": "the setting for public links",
  };
  for (const target of Object.keys(subjects)) {
    await database.batch([audit.insertEntry(OPERATOR, { action: "settings.changed", target })]);
  }
  const { entries } = await audit.read(OPERATOR, { limit: 10 });
  expect(Object.fromEntries(entries.map((one) => [one.target, one.subject]))).toEqual(subjects);
});

test("invitations and reset links expire", async () => {
  const { accounts, world, add } = await installation();
  const { invites, passwords } = accounts;
  const reset = await passwords.issueReset(OPERATOR, (await add("member")).email);
  const invite = await invites.create(OPERATOR, "member");
  const issuedAt = world.now;
  const standing = (afterMs: number) => {
    world.now = issuedAt + afterMs;
    return outcomesOf([
      passwords.previewReset(reset.token, HERE),
      invites.preview(invite.token, HERE),
    ]);
  };
  expect(await standing(RESET_HOURS * HOUR_MS - 1)).toEqual(["done", "done"]);
  expect(await standing(RESET_HOURS * HOUR_MS)).toEqual([404, "done"]);
  expect(await standing(INVITE_DAYS * 24 * HOUR_MS)).toEqual([404, 404]);
  expect(await invites.list(OPERATOR)).toEqual([]);
});

test.each(["removed", "demoted"])(
  "the links of a first admin who is %s die, and the longest-standing admin takes over",
  async (fate) => {
    const { accounts, add } = await installation();
    const { invites, passwords, people } = accounts;
    const [first, second, third] = [
      await add("admin"),
      await add("admin", "z"),
      await add("admin", "b"),
    ];
    const invite = await invites.create(first, "admin");
    const reset = await passwords.issueReset(first, third.email);
    const kept = await invites.create(second, "member");

    const losing =
      fate === "removed"
        ? people.remove(third, first.id)
        : people.changeRole(third, first.id, "member");
    // It was identified as an admin before the change was stored.
    await expect(invites.create(first, "admin")).rejects.toThrow(/removed|Only an admin/);
    await losing;

    const uses = [
      invites.accept(invite.token, account("c"), HERE),
      passwords.reset(reset.token, NEW_PASSWORD, HERE),
    ];
    expect(await outcomesOf(uses)).toEqual([404, 404]);
    expect(await invites.list(third)).toMatchObject([{ id: kept.id, invitedBy: "z" }]);
    const now = await Promise.all(
      [first, second, third].map(({ cookie }) => accounts.identify(cookie)),
    );
    expect(now.filter((person) => person?.kind === "person" && person.isFirstAdmin)).toMatchObject([
      { id: second.id },
    ]);
  },
);

test("the team keeps an admin, even when two remove each other at once", async () => {
  const { accounts, add } = await installation();
  const { people } = accounts;
  const [one, other] = [await add("admin", "one"), await add("admin", "other")];
  expect(await outcomesOf([people.remove(one, other.id), people.remove(other, one.id)])).toEqual([
    "done",
    401,
  ]);
  const last = [
    people.remove(one, one.id),
    people.changeRole(one, one.id, "member"),
    people.remove(OPERATOR, one.id),
  ];
  expect(await outcomesOf(last)).toEqual([409, 409, 409]);
  expect(await people.list(one)).toMatchObject([{ id: one.id, role: "admin" }]);
});

test("removal leaves no way to sign in, and a new invitation makes a new person", async () => {
  const { accounts, database, add } = await installation();
  const member = await add("member");
  await accounts.keys.create(member, "Script");
  await accounts.passwords.issueReset(OPERATOR, member.email);
  await accounts.people.remove(OPERATOR, member.id);
  for (const table of [tables.signIns, tables.identities, tables.apiKeys, tables.resetLinks]) {
    expect(await database.$count(table)).toBe(0);
  }
  expect((await add("member")).id).not.toBe(member.id);
});

test("only the newest reset link works, once, and it ends other sign-ins", async () => {
  const { accounts, add } = await installation();
  const { passwords } = accounts;
  const member = await add("member");
  const older = await passwords.issueReset(OPERATOR, member.email);
  const { token } = await passwords.issueReset(OPERATOR, member.email);
  expect(await accounts.identify(member.cookie)).toMatchObject({ id: member.id });

  const uses = [older.token, token, token].map((given) =>
    passwords.reset(given, NEW_PASSWORD, HERE),
  );
  expect((await outcomesOf(uses)).filter((outcome) => outcome === "done")).toHaveLength(1);
  await expect(uses[0]).rejects.toMatchObject({ status: 404 });
  expect(await accounts.identify(member.cookie)).toBeNull();
  expect(await accounts.identify(cookieOf(await Promise.any(uses)))).toMatchObject({
    id: member.id,
  });
  const signIns = [member.password, NEW_PASSWORD].map((password) =>
    passwords.signIn({ ...member, password }, HERE),
  );
  expect(await outcomesOf(signIns)).toEqual([401, "done"]);
});

test("changing a password needs the current one, and ends other sign-ins", async () => {
  const { accounts, add } = await installation();
  const member = await add("viewer");
  const change = (current: string) =>
    accounts.passwords.change(member, { current, password: NEW_PASSWORD }, HERE);
  await expect(change("a guess")).rejects.toThrow("current password is wrong");
  const changed = await change(member.password);
  expect(await accounts.identify(member.cookie)).toBeNull();
  expect(await accounts.identify(cookieOf(changed))).toMatchObject({ id: member.id });
});

test("a reset ends the keys and one-time links that were made in the account, and no others", async () => {
  const { accounts, audit, add } = await installation();
  const { keys, invites, passwords } = accounts;
  const [admin, other] = [await add("admin"), await add("admin", "other")];
  const [own, others] = [await keys.create(admin, "Script"), await keys.create(other, "Script")];
  await invites.create(admin, "admin");
  const keptInvite = await invites.create(other, "member");
  const planted = await passwords.issueReset(admin, other.email);

  const { token } = await passwords.issueReset(OPERATOR, admin.email);
  await passwords.reset(token, NEW_PASSWORD, HERE);
  expect(await accounts.identify(bearer(own.key))).toBeNull();
  expect(await accounts.identify(bearer(others.key))).toMatchObject({ id: other.id });
  expect(await invites.list(OPERATOR)).toMatchObject([{ id: keptInvite.id }]);
  expect(await outcomesOf([passwords.previewReset(planted.token, HERE)])).toEqual([404]);
  expect((await audit.read(OPERATOR, { limit: 1 })).entries).toMatchObject([
    { action: "password.reset", detail: "which revoked 1 API key" },
  ]);
});

test.each([undefined, true])("a change of password with keepKeys %s", async (keepKeys) => {
  const { accounts, add } = await installation();
  const member = await add("member");
  const { key } = await accounts.keys.create(member, "Script");
  const change = { current: member.password, password: NEW_PASSWORD, keepKeys };
  await accounts.passwords.change(member, change, HERE);
  expect((await accounts.identify(bearer(key)))?.id).toBe(keepKeys && member.id);
});

test("a key's last use is stored once in a while, however often it is used", async () => {
  const { accounts, world, add } = await installation();
  const member = await add("member");
  const { key } = await accounts.keys.create(member, "Script");
  const writesFor = async (afterMs: number) => {
    world.now += afterMs;
    const before = world.writesLeft;
    const uses = await Promise.all(
      Array.from({ length: 50 }, () => accounts.identify(bearer(key))),
    );
    expect(uses.every((person) => person?.id === member.id)).toBe(true);
    return before - world.writesLeft;
  };
  expect([
    await writesFor(0),
    await writesFor(LAST_USED_RESOLUTION_MS - 1),
    await writesFor(1),
  ]).toEqual([1, 0, 1]);
  expect(await accounts.keys.list(member)).toMatchObject([{ lastUsedAt: world.now }]);
});

test("keys are their owner's alone, and limited in number", async () => {
  const { accounts, add } = await installation();
  const { keys } = accounts;
  const [admin, member] = [await add("admin"), await add("member")];
  const made = Array.from({ length: MAX_KEYS_PER_PERSON + 1 }, () => keys.create(member, "Script"));
  expect((await outcomesOf(made)).slice(-2)).toEqual(["done", 409]);
  expect(await keys.list(admin)).toEqual([]);
  await expect(keys.revoke(admin, (await made[0]!).id)).rejects.toMatchObject({ status: 404 });
});

test("no token, key or password is stored", async () => {
  const { accounts, database, add } = await installation();
  const admin = await add("admin");
  const secrets = [
    admin.password,
    (await accounts.invites.create(admin, "member")).token,
    (await accounts.passwords.issueReset(admin, admin.email)).token,
    (await accounts.keys.create(admin, "Script")).key,
  ];
  const rows = Object.values(tables).map((table) => database.select().from(table));
  const stored = JSON.stringify(await Promise.all(rows));
  expect(stored).toContain("Script");
  for (const secret of secrets) expect(stored).not.toContain(secret);
});
