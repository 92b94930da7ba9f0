import { bubbles, button, composer, expect, startChat, test } from "./support/browser";

test("chats are listed in pages, filtered, renamed and deleted", async ({
  page,
  context,
  skein,
}) => {
  for (let count = 0; count < 55; count++) {
    await skein.server.json("/api/sessions", { body: { title: `Filler ${count}` } });
  }
  skein.play(() => "Hello.");
  await startChat(page, "Quarterly numbers");
  const list = page.getByRole("navigation", { name: "Chats" });
  await expect(list.getByRole("link", { name: "Filler 54" })).toBeVisible();
  await expect(list.getByRole("link", { name: "Filler 0" })).toHaveCount(0);
  await button(page, "Show older chats").click();
  await expect(list.getByRole("link", { name: "Filler 0" })).toBeVisible();
  await page.getByLabel("Filter chats").fill("quarterly");
  await expect(list.getByRole("link")).toHaveText(["Quarterly numbers"]);

  await button(page, "Options for Quarterly numbers").click();
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await expect(page.getByLabel("Chat title")).toBeFocused();
  await page.keyboard.type("Quarterly review");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Quarterly review");
  await expect(page).toHaveTitle(/Quarterly review · Skein$/);
  await expect(list.getByRole("link", { name: "Quarterly review" })).toBeFocused();

  const second = await context.newPage();
  await second.goto(page.url());
  await expect(bubbles(second)).toHaveCount(2);
  await button(page, "Options for Quarterly review").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Delete" }).click();
  await expect(page).toHaveURL("/");
  await expect(list.getByRole("link")).toHaveCount(0);
  await expect(second.getByRole("heading", { name: "This chat was deleted" })).toBeVisible();
});

test("an unknown session or page says so", async ({ page }) => {
  for (const [path, name] of Object.entries({
    "/s/unknown": "Chat not found",
    "/nowhere": "Page not found",
  })) {
    expect((await page.goto(path))?.status()).toBe(404);
    await expect(page.getByRole("heading", { name })).toBeVisible();
  }
});

test("a connection from the environment cannot be changed", async ({ page }) => {
  await page.goto("/settings");
  const connections = page.getByRole("list", { name: "Connections" });
  await expect(connections).toContainText("Set by the environment");
  await expect(connections.getByRole("button")).toHaveCount(0);
});

test("the theme follows the system until one is chosen, and is remembered", async ({ page }) => {
  const isDark = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto("/");
  expect(await isDark()).toBe(true);
  await expect(composer(page)).toBeEnabled();
  await button(page, "Account: Admin").click();
  await page.getByRole("menuitemradio", { name: "Light" }).click();
  expect(await isDark()).toBe(false);
  await page.reload();
  expect(await isDark()).toBe(false);
});

test("on a phone nothing overflows, and the sidebar is a drawer", async ({ page, skein }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  skein.play(() => `${"long".repeat(60)}\n\n\`\`\`\n${"code ".repeat(60)}\n\`\`\``);
  await startChat(page, "wide".repeat(40));
  await expect(bubbles(page)).toHaveCount(2);
  for (const part of [...(await bubbles(page).all()), button(page, "Send")]) {
    await expect(part).toBeInViewport({ ratio: 1 });
  }
  await button(page, "Open sidebar").click();
  await page.getByRole("link", { name: "New chat" }).first().click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(page).toHaveURL("/");
});

test("menus and settings work by keyboard, and give the focus back", async ({ page }) => {
  await page.goto("/");
  await expect(composer(page)).toBeFocused();
  await page.keyboard.press("Tab");
  await expect(button(page, "Attach")).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("radio", { name: "openai/mock" })).toBeFocused();
  await page.getByRole("radio", { name: /^Background/ }).press("ArrowDown");
  await page.keyboard.press("Escape");
  await expect(button(page, "Chat settings: mock · foreground")).toBeFocused();

  await button(page, "Account: Admin").press("Enter");
  await expect(page.getByRole("menu")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(button(page, "Account: Admin")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("menu")).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/settings");
});
