import type { Page } from "@playwright/test";
import { alert, button, composer, expect, test } from "./support/browser";
import { checkAnswersTo } from "./support/check-responses";
import { addPerson } from "./support/people";
import { ADMIN, bearer } from "./support/server";

const NEW_PASSWORD = "another long passphrase";

const row = (page: Page, text: string) =>
  page.getByRole("main").getByRole("listitem").filter({ hasText: text });

async function pick(page: Page, name: string, option: string) {
  await button(page, `Options for ${name}`).click();
  await page.getByRole("menuitem", { name: option }).click();
}

test("an admin invites someone, changes their role and removes them, and the log says so", async ({
  page,
  browser,
}) => {
  await page.goto("/settings/people");
  await expect(page.getByText("No invitations are open.")).toBeVisible();
  await button(page, "Create invitation").click();
  const link = await page.getByLabel("Invitation link").inputValue();
  await expect(page.getByText("works on this machine only")).toBeVisible();

  const guest = await (await browser.newContext()).newPage();
  await guest.goto(link);
  await expect(guest.getByText("Admin invited you to Skein as a member.")).toBeVisible();
  await guest.getByLabel("Name").fill("Newcomer");
  await guest.getByLabel("Email").fill(ADMIN.email.toUpperCase());
  await guest.getByLabel("Password").fill(ADMIN.password);
  await button(guest, "Create account").click();
  await expect(alert(guest)).toContainText("already has an account");
  await guest.getByLabel("Email").fill("newcomer@example.com");
  await button(guest, "Create account").click();
  await expect(composer(guest)).toBeVisible();

  await page.reload();
  await page.getByLabel("Role of Admin").selectOption("Member");
  await button(page, "Save role").click();
  await expect(alert(page)).toContainText("The team needs an admin");
  await expect(page.getByLabel("Role of Admin")).toHaveValue("admin");
  // The way to Viewer passes Admin. The log below shows that only the confirmed role was saved.
  for (const key of ["Up", "Down", "Down"])
    await page.getByLabel("Role of Newcomer").press(`Arrow${key}`);
  await expect(page.getByText("Make Newcomer a viewer?")).toBeVisible();
  await button(page, "Save role").click();
  await expect(guest.getByRole("heading", { name: "Choose a chat" })).toBeVisible();
  await expect(guest.getByRole("link", { name: "New chat" })).toHaveCount(0);
  await guest.goto(new URL("/settings/people", link).href);
  await expect(row(guest, "Newcomer")).toContainText("Viewer");
  await expect(guest.getByRole("main")).not.toContainText(/@|Audit log|Invitations/);

  await pick(page, "Newcomer", "Remove from team");
  await button(page, "Remove").click();
  await expect(row(page, "Newcomer")).toHaveCount(0);
  await expect(guest.getByRole("list", { name: "Chats" })).toHaveCount(0);
  await guest.getByRole("link", { name: "Sign in again" }).click();
  await expect(guest).toHaveURL(/sign-in/);
  await guest.context().close();

  await page.getByRole("link", { name: "Audit log" }).click();
  const entries = page.getByRole("list", { name: "Audit log" }).getByRole("listitem");
  await expect(entries).toContainText([
    "Admin removed newcomer@example.com",
    "Admin changed the role of newcomer@example.com member to viewer",
    "Newcomer joined as newcomer@example.com member, by an invitation from Admin",
    "Admin created an invitation member",
  ]);
  await expect(entries.filter({ hasText: "changed the role" })).toHaveCount(1);
});

test("a link is copied where there is no clipboard API, and dies when it is revoked", async ({
  page,
}) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "clipboard", {}));
  await page.goto("/settings/people");
  await expect(page.getByText("No invitations are open.")).toBeVisible();
  await button(page, "Create invitation").click();
  const link = await page.getByLabel("Invitation link").inputValue();
  await button(page, "Copy").click();
  await expect(button(page, "Copied")).toBeVisible();
  await button(page, "Revoke the invitation for a member").click();
  await button(page, "Revoke").click();
  await expect(page.getByLabel("Invitation link")).toHaveCount(0);

  await page.goto("/");
  await composer(page).press("ControlOrMeta+v");
  await expect(composer(page)).toHaveValue(link);
  await page.goto(link);
  await expect(page.getByRole("heading", { name: "This link does not work" })).toBeVisible();
});

test("a reset link from an admin sets a new password", async ({ page, skein }) => {
  const member = await addPerson(skein.server, "member", "Forgetful");
  await page.goto("/settings/people");
  await pick(page, "Forgetful", "Create reset link");
  await page.goto(await page.getByLabel("Reset link").inputValue());
  await page.getByLabel("New password").fill(NEW_PASSWORD);
  await button(page, "Set password").click();
  await expect(button(page, "Account: Forgetful")).toBeVisible();
  expect((await member.api("/api/me")).status).toBe(401);
});

test("people change their name and password, and make and revoke a key", async ({
  browser,
  skein: { server },
}) => {
  const member = await addPerson(server);
  const page = await member.open(browser, "/settings/account");
  checkAnswersTo(page.context());
  await expect(page.getByText("You have no keys.")).toBeVisible();
  await page.getByLabel("Name", { exact: true }).fill("Reviewer");
  await button(page, "Save name").click();
  await expect(button(page, "Account: Reviewer")).toBeVisible();

  await page.getByLabel("Current password").fill(member.password);
  await page.getByLabel("New password").fill(NEW_PASSWORD);
  await button(page, "Change password").click();
  await expect(page.getByText("Changed.")).toBeVisible();

  await page.getByLabel("What the key is for").fill("Nightly report");
  await button(page, "Create key").click();
  const key = await page.getByLabel("New API key").inputValue();
  const asScript = { headers: bearer(key) };
  await expect(row(page, "Nightly report")).toContainText("Never used");
  expect(await server.json("/api/me", asScript)).toMatchObject({ name: "Reviewer" });
  await page.reload();
  await expect(row(page, "Nightly report")).toContainText("Last used");
  expect(await page.content()).not.toContain(key);

  await button(page, "Revoke Nightly report").click();
  await button(page, "Revoke").click();
  await expect(page.getByText("You have no keys.")).toBeVisible();
  expect((await server.api("/api/me", asScript)).status).toBe(401);
  await page.context().close();
});
