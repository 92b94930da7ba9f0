import { expect, type Page, test } from "@playwright/test";
import { alert, bubbles, button, cards, receipts, say, signIn } from "./support/browser";
import { startModel } from "./support/model";
import { ADMIN, startServer, type TestServer } from "./support/server";

let server: TestServer;
test.beforeEach(async () => void (server = await startServer()));
test.afterEach(() => server.kill());

async function setUp(page: Page, link = server.setupUrl) {
  await page.goto(link);
  await page.getByLabel("Name").fill(ADMIN.name);
  await page.getByLabel("Email").fill(ADMIN.email);
  await page.getByLabel("Password").fill(ADMIN.password);
  await button(page, "Create account").click();
}

test("only the printed link claims a server, and sign-in returns to the page asked for", async ({
  page,
}) => {
  await page.goto(server.url);
  await expect(page.getByText("link printed in the terminal")).toBeVisible();
  await setUp(page, `${server.url}/setup?token=wrong`);
  await expect(alert(page)).toContainText("link");
  await setUp(page);
  await expect(page.getByRole("heading", { name: "Welcome to Skein" })).toBeVisible();

  await button(page, "Account: Admin").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveURL(`${server.url}/sign-in`);
  for (const path of [
    server.setupUrl,
    server.url,
    `${server.url}/s/any`,
    `${server.url}/settings`,
  ]) {
    await page.goto(path);
    await expect(page.getByRole("heading", { name: "Sign in to Skein" })).toBeVisible();
  }
  await signIn(page, "not the password");
  await expect(alert(page)).toContainText("password");
  await signIn(page);
  await expect(page).toHaveURL(`${server.url}/settings`);
});

test("a model is tested, saved, used and removed, and its key never comes back", async ({
  page,
}) => {
  const key = "sk-right-0123456789";
  const model = await startModel(({ headers }) =>
    headers.authorization === `Bearer ${key}`
      ? "Ready."
      : { status: 401, body: { error: { message: "Unknown key." } } },
  );
  await setUp(page);
  await page.getByRole("link", { name: "Connect a model" }).click();
  await page.getByLabel("Address").fill(model.baseUrl);
  await page.getByLabel("API key").fill("sk-wrong-0123456789");
  await page.getByLabel("Model", { exact: true }).fill("mock");
  await expect(page.getByLabel("Name")).toHaveValue("local");
  await button(page, "Test").click();
  await expect(alert(page)).toContainText("Unknown key.");
  await page.getByLabel("API key").fill(key);
  await button(page, "Test").click();
  await expect(page.getByText("The model answered: “Ready.”")).toBeVisible();
  await button(page, "Save").click();
  await page.getByRole("link", { name: "Start a chat" }).click();
  await say(page, "Are you there?");
  await expect(bubbles(page)).toHaveText(["Are you there?", "Ready."]);

  const listed = page.waitForResponse("**/api/models");
  await page.goto(`${server.url}/settings`);
  expect(await (await listed).text()).not.toContain(key);
  await button(page, "Edit local").click();
  await expect(page.getByLabel("API key")).toBeEmpty();
  await button(page, "Test").click();
  await expect(page.getByText("It works.")).toBeVisible();
  await button(page, "Remove local").click();
  await button(page, "Remove").click();
  await expect(page.getByRole("heading", { name: "Connect a model" })).toBeVisible();
  await model.close();
});

test("the tour needs no model, says that it is scripted, and has one failing child", async ({
  page,
}) => {
  await setUp(page);
  await button(page, "Take the tour").click();
  await expect(page.getByText("Scripted", { exact: true })).toBeVisible();
  await expect(cards(page).filter({ hasText: "Running" }).nth(1)).toBeVisible();
  await expect(button(page, "Stop all")).toBeHidden({ timeout: 60_000 });
  await expect(page.locator("[data-testid=child-card][data-status=failed]")).toHaveCount(1);
  await expect(receipts(page).filter({ hasText: "delivered to the agent" })).toHaveCount(
    await cards(page).count(),
  );
});
