import { expect, test } from "@playwright/test";
import { startModel } from "../support/model";
import { addPerson, cookieFrom, type TestPerson } from "../support/people";
import { expectProblem } from "../support/problem";
import { endProcesses, skein, startProcess, tempFolder } from "../support/process";
import { ADMIN, bearer, startServer, type TestServer } from "../support/server";

let model: Awaited<ReturnType<typeof startModel>>;
let server: TestServer;
let admin: TestPerson;

test.beforeAll(async () => {
  model = await startModel(() => "Hello.");
  server = await startServer({ env: model.env });
  admin = await addPerson(server, "admin");
});

test.afterAll(async () => {
  await endProcesses();
  await model.close();
});

const DELETE = { method: "DELETE" };
const withKey = (key: string) => ({ headers: bearer(key) });
const newKey = (person: TestPerson) => person.json("/api/keys", { body: { name: "Script" } });

test("an invitation answers a link, and joining by it signs in", async () => {
  await expectProblem(admin.api("/api/invites", { body: { role: "owner" } }), 400, /role/);
  const created = await admin.api("/api/invites", { body: { role: "viewer" } });
  const { url, token } = await created.json();
  expect([created.status, url]).toEqual([201, `${server.url}/invite/${token}`]);

  const join = (email: string, headers = {}) =>
    server.request(`/api/invites/${token}`, { body: { ...ADMIN, email }, headers });
  await expectProblem(join(` ${admin.email.toUpperCase()} `), 409, /already has an account/);
  await expectProblem(
    join("guest@example.com", { origin: "https://other.example" }),
    403,
    /another origin/,
  );
  const joined = await join("guest@example.com");
  expect(joined.status).toBe(201);
  await expectProblem(join("second@example.com"), 404, /has been used/);

  const asGuest = { headers: { cookie: cookieFrom(joined) } };
  const { people } = await (await server.request("/api/people", asGuest)).json();
  expect(people).toContainEqual({
    id: admin.id,
    name: "Admin",
    label: "Admin (1)",
    role: "admin",
    joinedAt: expect.any(Number),
  });
  expect((await admin.json("/api/people")).people).toContainEqual(
    expect.objectContaining({ email: "guest@example.com" }),
  );
});

test("a key has its owner's rights of the moment, and cannot make another", async () => {
  const member = await addPerson(server);
  const script = withKey((await newKey(member)).key);
  const createChat = () => server.api("/api/sessions", { ...script, body: {} });
  expect((await createChat()).status).toBe(201);
  await expectProblem(
    server.api("/api/keys", { ...script, body: { name: "Spare" } }),
    403,
    /cannot create/,
  );
  await admin.json(`/api/people/${member.id}`, { method: "PATCH", body: { role: "viewer" } });
  await expectProblem(createChat(), 403, /only read/);
});

test("revoking a key and removing a person end their streams and links, and what they wrote stays", async () => {
  const member = await addPerson(server, "member", "Leaver");
  const [revoked, kept] = [await newKey(member), await newKey(member)];
  const open = await member.json("/api/sessions", { body: { visibility: "team" } });
  const closed = await member.json("/api/sessions", { body: {} });
  await member.json(`/api/sessions/${open.id}/messages`, { body: { text: "Goodbye." } });
  const link = await member.json(`/api/sessions/${open.id}/shares`, {
    body: { audience: "public" },
  });
  const events = `/api/sessions/${open.id}/events`;
  const streams = [
    await server.api(events, withKey(revoked.key)),
    await server.api(events, withKey(kept.key)),
    await member.api(events),
    await server.api(events, withKey(link.token)),
  ];

  await member.api(`/api/keys/${revoked.id}`, DELETE);
  expect(await streams[0]!.text()).toContain("snapshot");
  await admin.api(`/api/people/${member.id}`, DELETE);
  for (const stream of streams.slice(1)) expect(await stream.text()).toContain("snapshot");

  await expectProblem(member.api("/api/me"), 401, /Sign in/);
  await expectProblem(server.api("/api/me", withKey(kept.key)), 401, /Sign in/);
  const { messages } = await admin.json(`/api/sessions/${open.id}/messages`);
  expect(messages[0]).toMatchObject({ text: "Goodbye.", author: { name: "Leaver" } });
  expect((await admin.json(`/api/sessions/${open.id}`)).ownerId).toBe(admin.id);
  await expectProblem(server.request(`/api/sessions/${open.id}`, withKey(link.token)), 401, /link/);
  expect((await admin.api(`/api/sessions/${closed.id}`)).status).toBe(404);
  expect((await server.api(`/api/sessions/${closed.id}`, DELETE)).status).toBe(204);
});

test("the audit log is paged, for admins only, and holds no secret or title", async () => {
  const member = await addPerson(server);
  const chat = await member.json("/api/sessions", { body: { title: "Hidden title" } });
  await member.api(`/api/sessions/${chat.id}/approvals`, {
    method: "PATCH",
    body: { mode: "automatic" },
  });
  await member.api(`/api/sessions/${chat.id}`, DELETE);
  const connection = {
    baseUrl: model.env.OPENAI_BASE_URL,
    model: "any",
    apiKey: "hidden-model-key",
  };
  await admin.json("/api/models/spare", { method: "PUT", body: connection });
  await admin.api("/api/models/spare", DELETE);
  const secrets = [
    (await newKey(member)).key,
    (await admin.json("/api/resets", { body: { email: member.email } })).token,
  ];

  const newest = await admin.json("/api/audit?limit=2");
  const older = await admin.json(`/api/audit?limit=4&before=${newest.next}`);
  expect([...newest.entries, ...older.entries]).toMatchObject([
    { action: "password.reset-issued", actor: { id: admin.id }, target: member.email },
    { action: "key.created", actor: { id: member.id }, subject: "an API key" },
    { action: "settings.changed", target: "models/spare", detail: "removed" },
    { action: "settings.changed", subject: "the model connection spare", detail: "saved" },
    { action: "chat.deleted", actor: { name: "Member" }, target: chat.id },
    { action: "approval.mode-changed", target: chat.id, detail: "automatic" },
  ]);
  const whole = await admin.json("/api/audit?limit=1000");
  expect(whole.next).toBeNull();
  for (const hidden of [...secrets, chat.title, connection.apiKey]) {
    expect(JSON.stringify(whole)).not.toContain(hidden);
  }
  await expectProblem(member.api("/api/audit"), 403, /Only an admin/);
});

test("a wrong method is answered with a problem document", async () => {
  await expectProblem(server.api("/api/audit", DELETE), 405, /does not take DELETE/);
});

test("a forwarded address is believed only behind a proxy, and only as the proxy wrote it", async () => {
  const { email, password } = await addPerson(server);
  const signIn = async (forwarded: string, given = password) => {
    const headers = { "x-forwarded-for": forwarded, "x-skein-client-address": forwarded };
    return (
      await server.request("/api/auth/sign-in", { body: { email, password: given }, headers })
    ).status;
  };
  const guess = (forwarded: (n: number) => string) =>
    Promise.all(Array.from({ length: 10 }, (_, n) => signIn(forwarded(n), "a guess")));

  await guess((n) => `192.0.2.${n}`);
  expect(await signIn("198.51.100.1")).toBe(429);

  await server.restart({ SKEIN_PROXIES: 1 });
  await guess((n) => `192.0.2.${n}, 203.0.113.1:${4000 + n}`);
  expect([await signIn("203.0.113.1"), await signIn("198.51.100.1")]).toEqual([429, 200]);
});

for (const state of ["running", "stopped"]) {
  test(
    `reset-password lets an admin back in, with the server ${state}`,
    { tag: "@process" },
    async () => {
      const { email } = await addPerson(server, "admin");
      if (state === "stopped") await server.kill();
      const env = { SKEIN_DATA: server.dataDir, PORT: new URL(server.url).port };
      const run = (given: string) => startProcess(skein("reset-password", given), { env }).ended;
      expect(await run("nobody@example.com")).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("No account"),
      });
      const { code, stdout } = await run(email.toUpperCase());
      expect([code, stdout]).toEqual([0, expect.stringContaining(`${server.url}/reset/`)]);
      if (state === "stopped") await server.restart();

      const password = "another long passphrase";
      await server.request(`/api/resets/${stdout.trim().split("/").at(-1)}`, {
        body: { password },
      });
      expect(
        (await server.request("/api/auth/sign-in", { body: { email, password } })).status,
      ).toBe(200);
    },
  );
}

test("reset-password in the wrong folder says so", { tag: "@process" }, async () => {
  const command = startProcess(skein("reset-password", ADMIN.email), { cwd: tempFolder() });
  expect(await command.ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no database at"),
  });
});
