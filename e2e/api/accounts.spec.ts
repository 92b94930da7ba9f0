import { expect, test } from "@playwright/test";
import { cookieFrom } from "../support/people";
import { expectProblem } from "../support/problem";
import { endProcesses } from "../support/process";
import { ADMIN, API_KEY, bearer, startServer, type TestServer } from "../support/server";

const CREDENTIALS = { email: ADMIN.email, password: ADMIN.password };

test.afterEach(endProcesses);

async function setUp(server: TestServer) {
  const response = await server.request("/api/setup", { body: server.setupBody });
  expect(response.status).toBe(201);
  return cookieFrom(response);
}

test("the operator's key works before any account exists, and nothing like it does", async () => {
  const server = await startServer();
  expect(await server.json("/api/me")).toMatchObject({ kind: "operator" });
  for (const wrong of ["", API_KEY.slice(0, -1), `${API_KEY}0`, server.setupBody.token]) {
    const headers = bearer(wrong!);
    await expectProblem(server.request("/api/me", { headers }), 401, /API key/);
  }
});

test("only the printed link creates the first admin, once, and signs them in", async () => {
  const server = await startServer();
  const body = server.setupBody;
  const attempt = (changes: object) =>
    server.request("/api/setup", { body: { ...body, ...changes } });
  await expectProblem(attempt({ token: "a guess" }), 403, /link is not valid/);
  await expectProblem(attempt({ password: "short" }), 400, /password: must be at least 8/);
  await expectProblem(server.api("/api/auth/sign-up/email", { body: ADMIN }), 404, /no route/);

  const cookie = await setUp(server);
  await expectProblem(attempt({ email: "second@example.com" }), 403, /already set up/);

  await server.restart();
  expect(server.setupUrl).toBe("");
  await expectProblem(attempt({ email: "second@example.com" }), 403, /already set up/);
  const me = await server.request("/api/me", { headers: { cookie } });
  expect(await me.json()).toMatchObject({ name: "Admin", role: "admin", isFirstAdmin: true });
});

test("signing out ends that sign-in at once, and no other", async () => {
  const server = await startServer();
  const kept = await setUp(server);
  const body = { ...CREDENTIALS, email: " Admin@Example.com " };
  const headers = { cookie: cookieFrom(await server.request("/api/auth/sign-in", { body })) };

  const signedOut = await server.request("/api/auth/sign-out", { method: "POST", headers });
  expect(signedOut.status).toBe(204);
  await expectProblem(server.request("/api/me", { headers }), 401, /Sign in/);
  expect((await server.request("/api/me", { headers: { cookie: kept } })).status).toBe(200);
});

test("a wrong password and an unknown address get one answer, until the limit", async () => {
  const server = await startServer();
  await setUp(server);
  const signIn = (email: string) =>
    server.request("/api/auth/sign-in", { body: { email, password: "a guess" } });
  await expectProblem(signIn("nobody@example.com"), 401, /email or the password is wrong/);
  await Promise.all(
    Array.from({ length: 10 }, () =>
      expectProblem(signIn(ADMIN.email), 401, /email or the password is wrong/),
    ),
  );
  await expectProblem(signIn(ADMIN.email), 429, /Too many failed attempts/);
  expect(server.output).not.toContain("a guess");
});

test("another origin cannot use a person's cookie to change anything", async () => {
  const server = await startServer();
  const cookie = await setUp(server);
  const createChat = (headers: object) =>
    server.request("/api/sessions", { body: {}, headers: { cookie, ...headers } });

  for (const origin of ["https://other.example", "http://127.0.0.1:1", "null"]) {
    await expectProblem(createChat({ origin }), 403, /another origin/);
  }
  await expectProblem(createChat({ "sec-fetch-site": "same-site" }), 403, /another origin/);
  expect((await server.json("/api/sessions")).sessions).toEqual([]);
  expect((await createChat({ origin: server.url })).status).toBe(201);
});

for (const host of ["localhost", "127.0.0.1"]) {
  test(`a browser at ${host} stays signed in over plain HTTP`, async ({ page }) => {
    const server = await startServer();
    await page.goto(`http://${host}:${new URL(server.url).port}/api/health`);
    const seen = await page.evaluate(async (body) => {
      await fetch("/api/setup", { method: "POST", body });
      return { status: (await fetch("/api/me")).status, readableByScripts: document.cookie };
    }, JSON.stringify(server.setupBody));
    expect(seen).toEqual({ status: 200, readableByScripts: "" });
  });
}

test("behind an https address, links use it and the cookie is Secure", async () => {
  const origin = "https://skein.example.com";
  const server = await startServer({ env: { SKEIN_URL: `${origin}/` } });
  expect(server.setupUrl).toContain(`${origin}/setup?token=`);

  const created = await server.request("/api/setup", {
    body: server.setupBody,
    headers: { origin },
  });
  expect(created.headers.get("set-cookie")).toMatch(/^__Secure-.*; Secure/);
  const me = await server.request("/api/me", { headers: { cookie: cookieFrom(created) } });
  expect(me.status).toBe(200);
});
