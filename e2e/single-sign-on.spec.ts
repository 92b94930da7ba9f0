import { expect, test, type Page } from "@playwright/test";
import { alert, button } from "./support/browser";
import { checkAnswersTo } from "./support/check-responses";
import { startIdentityProvider } from "./support/identity-provider";
import { addPerson } from "./support/people";
import { startServer, type TestServer } from "./support/server";

let provider: Awaited<ReturnType<typeof startIdentityProvider>>;
let server: TestServer;

test.beforeAll(async () => {
  provider = await startIdentityProvider();
  server = await startServer({
    env: { ...provider.env, SKEIN_OIDC_DOMAINS: "Example.com, example.net" },
  });
  provider.register(server.url);
  await addPerson(server, "admin");
});

test.beforeEach(({ context }) => checkAnswersTo(context));

test.afterAll(async () => {
  await server.kill();
  provider.close();
});

/** From a browser that nobody is signed in to, here or at the provider. */
async function signOn(page: Page, login: string, from = `${server.url}/sign-in`) {
  await page.context().clearCookies();
  await page.goto(from);
  await page.getByRole("link", { name: "Continue with Example ID" }).click();
  await page.getByLabel("Login").fill(login);
  await page.keyboard.press("Enter");
  await page.waitForURL(({ origin }) => origin === server.url);
}

const me = async (page: Page) => (await page.request.get(`${server.url}/api/me`)).json();

async function expectRefusal(page: Page, why: string) {
  await expect(alert(page)).toContainText(why);
  expect(await me(page)).toMatchObject({ status: 401 });
}

test("a verified email at an allowed domain joins as a member, and is known by subject from then on", async ({
  page,
}) => {
  await signOn(page, "Colleague Colleague@Example.com", `${server.url}/settings/account`);
  await expect(page.getByText("signed in as colleague@example.com, a member")).toBeVisible();
  await expect(page.getByText("have no password")).toBeVisible();
  const { id } = await me(page);

  await signOn(page, "Colleague renamed@example.org unverified");
  expect(await me(page)).toMatchObject({ id, name: "Colleague" });
  await signOn(page, "Successor colleague@example.com");
  await expectRefusal(page, "linked to another account");
});

test("strangers stay out, unless they bring an invitation", async ({ page }) => {
  for (const email of [
    "guest@example.org",
    "guest@sub.example.com",
    "guest@example.com unverified",
  ]) {
    await signOn(page, `Guest ${email}`);
    await expectRefusal(page, "Ask an admin for an invitation");
  }
  const { url } = await server.json("/api/invites", { body: { role: "viewer" } });
  await signOn(page, "Guest guest@example.org", url);
  expect(await me(page)).toMatchObject({ name: "Guest", role: "viewer" });
  await page.goto(url);
  await expect(page.getByText("This invitation has been used")).toBeVisible();
});

test("an existing account is linked only by a verified email and its password", async ({
  page,
}) => {
  const member = await addPerson(server);
  await signOn(page, `Impostor ${member.email} unverified`);
  await expectRefusal(page, "has not verified");

  await signOn(page, `Owner ${member.email}`);
  await expect(page.getByText("Enter its password once")).toBeVisible();
  expect(await me(page)).toMatchObject({ status: 401 });
  await page.getByLabel("Email").fill(member.email);
  await page.getByLabel("Password").fill(member.password);
  await button(page, "Sign in").click();
  await page.waitForURL(`${server.url}/`);

  await signOn(page, `Owner ${member.email}`);
  expect(await me(page)).toMatchObject({ id: member.id });
});

test("a removed person comes back by a new invitation only", async ({ page }) => {
  await signOn(page, "Leaver leaver@example.com");
  await server.api(`/api/people/${(await me(page)).id}`, { method: "DELETE" });
  for (const login of ["Leaver alias@example.net", "Twin leaver@example.com"]) {
    await signOn(page, login);
    await expectRefusal(page, "not on this team");
  }
  const { url } = await server.json("/api/invites", { body: { role: "member" } });
  await signOn(page, "Leaver leaver@example.com", url);
  expect(await me(page)).toMatchObject({ name: "Leaver" });
});

test("the provider's answer counts only in the browser that asked, and only once", async ({
  page,
}) => {
  await signOn(page, "");
  await expectRefusal(page, "did not sign you in");

  const answered = page.waitForRequest(/oidc\/callback/);
  await signOn(page, "Tester tester@example.com", `${server.url}/sign-in?next=//example.org`);
  await expect(page).toHaveURL(`${server.url}/`);
  const answer = await answered;
  const { cookie } = await answer.allHeaders();
  const replay = async (headers: Record<string, string>) =>
    (await fetch(answer.url(), { headers, redirect: "manual" })).headers.get("location");
  expect(await replay({})).toContain("refused=stale");
  expect(await replay({ cookie: cookie! })).toContain("refused=unavailable");
  await expect.poll(() => server.output).toContain("invalid_grant");
  expect(server.output).not.toContain(provider.env.SKEIN_OIDC_CLIENT_SECRET);
});

test("a provider that is set up wrongly is reported, and passwords still work", async ({
  page,
}) => {
  const broken = await startServer({
    env: { ...provider.env, SKEIN_OIDC_ISSUER: `${provider.issuer}/wrong` },
  });
  const { email, password } = await addPerson(broken, "admin");
  await page.goto(`${broken.url}/api/auth/oidc`);
  await expect(alert(page)).toContainText("Single sign-on did not work");
  expect((await broken.request("/api/auth/sign-in", { body: { email, password } })).status).toBe(
    200,
  );
  expect((await broken.kill()).output).toContain("gave no usable configuration");
});
