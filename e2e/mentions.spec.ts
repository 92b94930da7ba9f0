import type { Page } from "@playwright/test";
import { finish } from "./support/agents";
import { bubbles, button, composer, expect, test } from "./support/browser";
import { addPerson } from "./support/people";
import { rests } from "./support/waiting";

const CHANNEL = { visibility: "team", answers: "mentioned" };
const marked = (page: Page) => page.getByRole("link", { name: /Mentions you/ });

test("the mark leads to a mention far back, in a child and in an edit, and a miss is said", async ({
  page,
  browser,
  skein: { server, play },
}) => {
  const bob = await addPerson(server, "member", "Bob Member");
  const { id } = await server.json("/api/sessions", { body: { title: "Plans", ...CHANNEL } });
  const send = (to: string, text: string) =>
    server.json(`/api/sessions/${to}/messages`, { body: { text } });
  await send(id, "Early, @Bob Member");
  for (let line = 0; line < 60; line++) await send(id, `Line ${line}`);
  const guest = await bob.open(browser);
  await marked(guest).click();
  await expect(bubbles(guest).filter({ hasText: "Early," })).toBeInViewport();
  await expect(marked(guest)).toHaveCount(0);

  play(({ firstUser }) => (firstUser.includes("Count.") ? finish("Three.") : "Noted."));
  const child = await server.json(`/api/sessions/${id}/children`, { body: { task: "Count." } });
  await rests(server, id);
  await send(child.id, "Is it three, @Bob Member?");
  await rests(server, id);
  await marked(guest).click();
  await expect(guest).toHaveURL(new RegExp(`/s/${child.id}\\?message=\\d+`));
  await expect(bubbles(guest).filter({ hasText: "Is it three" })).toBeInViewport();
  await expect(marked(guest)).toHaveCount(0);

  await page.goto(`/s/${id}`);
  const miss = page.getByText("@Bob mentions nobody. Did you mean @Bob Member?");
  await composer(page).fill("@Bob please look");
  await expect(miss).toBeVisible();
  await composer(page).press("Enter");
  await expect(miss).toBeHidden();
  await bubbles(page).filter({ hasText: "please look" }).hover();
  await button(page, "Edit").last().click();
  await expect(miss).toBeVisible();
  await page.getByLabel("Edited text").fill("@Bob Member please look");
  await button(page, "Branch").click();
  await marked(guest).click();
  await expect(bubbles(guest).last()).toHaveText("@Bob Member please look");
  await guest.context().close();
});

test("two people of one name are told apart, and arrow keys open no chat", async ({
  browser,
  skein: { server },
}) => {
  await addPerson(server, "member", "Sam Lee");
  const second = await addPerson(server, "member", "Sam Lee");
  const owner = await addPerson(server, "member", "Owner");
  const { id } = await owner.json("/api/sessions", { body: { answers: "mentioned" } });
  const both = [/Sam Lee \(1\)\s*Joined/, /Sam Lee \(2\)\s*Joined/];
  const page = await owner.open(browser, "/settings/people");
  await expect(page.getByRole("listitem").filter({ hasText: "Sam Lee" })).toHaveText(both);

  await page.goto(`/s/${id}`);
  await button(page, "People: Private").click();
  await page.getByRole("radio", { name: /^Only people/ }).press("ArrowDown");
  await expect(page.getByRole("radio", { name: /^The whole team/ })).toBeFocused();
  await page.getByRole("checkbox", { name: "Sam Lee (2)" }).check();
  await page.keyboard.press("Escape");
  await button(page, "People: 2 people").click();
  await page.getByRole("radio", { name: /^The whole team/ }).press("Enter");
  await page.keyboard.press("Escape");
  await expect(button(page, "People: Whole team")).toBeVisible();

  await composer(page).fill("@sam");
  await expect(page.getByRole("option")).toHaveText(both);
  await page.getByRole("option").last().click();
  await expect(composer(page)).toHaveValue("@Sam Lee (2) ");
  await second.json(`/api/sessions/${id}/messages`, { body: { text: "Here." } });
  await expect(page.getByRole("paragraph").filter({ hasText: /^Sam Lee \(2\)$/ })).toBeVisible();
  await page.context().close();
});
