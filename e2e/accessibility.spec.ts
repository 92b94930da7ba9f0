import type { Locator, Page } from "@playwright/test";
import { expectAccessible } from "./support/accessibility";
import {
  bubbles,
  button,
  byAgent,
  composer,
  delegate,
  expect,
  finish,
  startChat,
  test,
} from "./support/browser";
import { RICH_REPLY } from "./support/rich-reply";
import { ADMIN, startServer } from "./support/server";

/** Checks the page once no part of it is still a skeleton. */
async function check(page: Page, what?: string) {
  await expect(page.getByRole("status", { name: /^Loading/ })).toHaveCount(0);
  await expectAccessible(page, what);
}

async function checkPage(page: Page, address: string) {
  await page.goto(address);
  await page.getByRole("heading", { level: 1 }).first().waitFor();
  await check(page);
}

async function checkPopup(page: Page, opener: Locator, role: "dialog" | "menu" = "dialog") {
  await opener.click();
  await page.getByRole(role).waitFor();
  await check(page, String(opener));
  await page.keyboard.press("Escape");
  await page.getByRole(role).waitFor({ state: "detached" });
}

const named = (page: Page, name: RegExp) => page.getByRole("button", { name }).first();

test("axe finds nothing in a chat, its dialogs, its inspector or its link", async ({
  page,
  skein,
}) => {
  test.slow();
  skein.play(
    byAgent({
      chat: ({ called }) =>
        called.length === 0
          ? { text: RICH_REPLY, ...delegate("Survey", "Broken") }
          : { calls: [["ask_user", { question: "Which plan?", options: ["Small", "Large"] }]] },
      Survey: () => finish("Found **two** plans."),
      Broken: () => ({ status: 400, body: { error: { message: "The model is broken" } } }),
    }),
  );
  const id = await startChat(page, "Compare the plans");
  await page.getByRole("img", { name: "Diagram" }).waitFor();
  await button(page, "Small").waitFor();
  await bubbles(page).first().hover();
  await button(page, "Edit").click();
  await composer(page).fill("/");
  await page.getByRole("listbox", { name: "Commands" }).waitFor();
  await check(page, "a chat");
  await composer(page).fill("");

  for (const name of [/^Chat settings/, /^People/, /^Files/, /^Share/, /^Search/]) {
    await checkPopup(page, named(page, name));
  }
  await checkPopup(page, named(page, /^Account/), "menu");
  await named(page, /^Account/).click();
  await checkPopup(page, page.getByRole("menuitem", { name: "Keyboard shortcuts" }));

  const { children } = await skein.server.json(`/api/sessions/${id}/children`);
  await page.goto(`/s/${id}?inspect=tree&child=${children[0].id}`);
  await page.getByRole("tablist").waitFor();
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await expect(tab).toHaveAttribute("aria-selected", "true");
    await check(page, `the inspector's ${await tab.textContent()}`);
  }
  await checkPage(page, `/s/${children[0].id}`);
  await checkPage(page, (await skein.server.json(`/api/sessions/${id}/shares`, { body: {} })).url);
});

test("axe finds nothing on the other pages, and a phone shows that a chat is unread", async ({
  page,
  skein,
}) => {
  test.slow();
  const { server } = skein;
  skein.play(() => "The **plans** are ready.");
  const chat = await server.json("/api/sessions", { body: { title: "Unseen" } });
  await server.json(`/api/sessions/${chat.id}/messages`, { body: { text: "Go" } });
  const parameters = [
    { key: "release_name", input_type: "string", requirement: "required", description: "Which" },
  ];
  const recipe = {
    title: "Notes",
    description: "Sums up {{ release_name }}.",
    prompt: "On {{ release_name }}.",
  };
  await server.json("/api/recipes", { body: { ...recipe, parameters } });

  await checkPage(page, "/recipes");
  await expect(page.getByText("Sums up release name.")).toBeVisible();
  await checkPopup(page, button(page, "Start Notes"));
  await checkPopup(page, button(page, "Edit Notes"));
  await checkPage(page, "/search?q=ready");
  await expect(page.getByText("The plans are ready.")).toBeVisible();
  for (const address of ["/workflows", "/s/unknown", "/settings"]) await checkPage(page, address);
  for (const link of await page.getByRole("main").getByRole("navigation").getByRole("link").all()) {
    await link.click();
    await expect(link).toHaveAttribute("aria-current", "page");
    await check(page);
  }

  await page.setViewportSize({ width: 390, height: 800 });
  await checkPage(page, "/");
  await expect(button(page, "Open sidebar")).toHaveAccessibleDescription(/^\d with news for you/);
  await checkPopup(page, button(page, "Open sidebar"));

  await page.context().clearCookies();
  const invite = await server.json("/api/invites", { body: { role: "member" } });
  const reset = await server.json("/api/resets", { body: { email: ADMIN.email } });
  const fresh = await startServer();
  try {
    for (const address of ["/sign-in", invite.url, reset.url, "/share/unknown", fresh.setupUrl]) {
      await checkPage(page, address);
    }
  } finally {
    await fresh.kill();
  }
});
