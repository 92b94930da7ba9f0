import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, tempFolder } from "@/e2e/support/process";
import { OPERATOR } from "@/lib/domain/principal";
import { restoreBackup } from "@/lib/platform/node/backup/restore";
import { writeBackup } from "@/lib/platform/node/backup/write";
import { bearer, HERE, installation, outcomesOf } from "../access/installation";

const NEW_PASSWORD = "another long passphrase";

const dataIn = (dataFolder: string) => ({ dataFolder, databaseFile: join(dataFolder, "skein.db") });

async function backUp(folder: string) {
  const file = join(tempFolder(), "backup.tar.gz");
  await writeBackup({ ...dataIn(folder), file, warn: () => {} });
  return file;
}

function folderWith(files: Record<string, string>, copyOf?: string) {
  const folder = tempFolder();
  if (copyOf) fs.cpSync(copyOf, folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(folder, name), text);
  return folder;
}

async function restore(file: string, folder: string, keepsAccess = false) {
  const { access } = await restoreBackup({
    ...dataIn(folder),
    file,
    keepsAccess,
    migrationsFolder: join(ROOT, "drizzle"),
    signal: new AbortController().signal,
  });
  return { access, ...(await installation(folder)) };
}

async function backedUpTeam() {
  const team = await installation();
  const admin = await team.add("admin");
  const { key } = await team.accounts.keys.create(admin, "Script");
  const invite = await team.accounts.invites.create(admin, "member");
  const reset = await team.accounts.passwords.issueReset(admin, admin.email);
  async function waysIn({ accounts }: typeof team) {
    const outcomes = await outcomesOf([
      accounts.passwords.signIn(admin, HERE),
      accounts.invites.preview(invite.token, HERE),
      accounts.passwords.previewReset(reset.token, HERE),
    ]);
    const people = await Promise.all(
      [admin.cookie, bearer(key)].map((by) => accounts.identify(by)),
    );
    return [...outcomes.map((outcome) => outcome === "done"), ...people.map(Boolean)];
  }
  return { ...team, waysIn, file: await backUp(team.folder) };
}

test("over its own data, a restore gives back nothing that was taken away, and keeps the rest", async () => {
  const { accounts, folder, add } = await installation();
  const [demoted, admin] = [await add("admin", "demoted"), await add("admin")];
  const [removed, changed] = [await add("member", "removed"), await add("member", "changed")];
  const revoked = await accounts.keys.create(admin, "Revoked");
  const standing = await accounts.keys.create(admin, "Standing");
  const invite = await accounts.invites.create(admin, "member");
  const file = await backUp(folder);

  await accounts.keys.revoke(admin, revoked.id);
  await accounts.invites.revoke(admin, invite.id);
  await accounts.people.remove(admin, removed.id);
  await accounts.people.changeRole(admin, demoted.id, "viewer");
  const change = { current: changed.password, password: NEW_PASSWORD };
  await accounts.passwords.change(changed, change, HERE);
  await add("member", "latecomer");

  const after = await restore(file, folderWith({}, folder));
  expect(after.access).toEqual({ kind: "narrowed" });
  const callers = [bearer(revoked.key), removed.cookie, changed.cookie, bearer(standing.key)];
  expect(
    await Promise.all([...callers, demoted.cookie].map((by) => after.accounts.identify(by))),
  ).toMatchObject([
    null,
    null,
    null,
    { id: admin.id, isFirstAdmin: true },
    { role: "viewer", isFirstAdmin: false },
  ]);
  const signIns = [removed, changed, { ...changed, password: NEW_PASSWORD }, admin].map((person) =>
    after.accounts.passwords.signIn(person, HERE),
  );
  expect(await outcomesOf(signIns)).toEqual([401, 401, "done", "done"]);
  expect(await after.accounts.invites.list(OPERATOR)).toEqual([]);
  const people = await after.accounts.people.list(OPERATOR);
  expect(people.map(({ name }) => name)).toEqual(["admin", "changed", "demoted"]);
  expect((await after.audit.read(OPERATOR, { limit: 2 })).entries).toMatchObject([
    { action: "backup.restored" },
    { action: "person.joined", target: "latecomer@example.com" },
  ]);
});

test.each<[string, () => Promise<string>, RegExp]>([
  ["no data", async () => folderWith({ "skein.db": "" }), /no data/],
  ["damaged data", async () => folderWith({ "skein.db": "noise".repeat(999) }), /not be read/],
  [
    "another team's data",
    async () => {
      const other = await installation();
      await other.add("admin", "stranger");
      return folderWith({}, other.folder);
    },
    /another team/,
  ],
])("over %s, a restore keeps the people but ends every way in", async (_, makeFolder, why) => {
  const team = await backedUpTeam();
  const after = await restore(team.file, await makeFolder());
  expect(after.access).toEqual({ kind: "revoked", why: expect.stringMatching(why) });
  expect(await team.waysIn(after)).not.toContain(true);
  expect(await after.accounts.people.list(OPERATOR)).toMatchObject([{ name: "admin" }]);
});

test("when it is asked to, a restore keeps every way in", async () => {
  const team = await backedUpTeam();
  const after = await restore(team.file, folderWith({ "skein.db": "" }), true);
  expect(await team.waysIn(after)).not.toContain(false);
});

test("the sign-ins that a new secret ended do not come back with the old one", async () => {
  const team = await backedUpTeam();
  const after = await restore(team.file, folderWith({ secret: "a new one" }, team.folder));
  expect(await team.waysIn(after)).toEqual([true, true, true, false, true]);
});
