import type { Page, Route } from "@playwright/test";
import {
  alert,
  bubbles,
  button,
  card,
  composer,
  expect,
  oneSurvey,
  say,
  startChat,
  test,
} from "./support/browser";
import { gate } from "./support/model";
import type { TestServer } from "./support/server";

const MESSAGES = "**/api/sessions/*/messages";

const unsent = (page: Page) =>
  page.getByRole("list", { name: "Unsent messages" }).getByRole("listitem");
const loseAnswer = (route: Route) => route.fetch().then(() => route.abort());

/** In the page itself, since Playwright lets a held request go when its page closes. */
const hangSends = (page: Page) =>
  page.evaluate(() => {
    const send = window.fetch;
    window.fetch = (url, init) =>
      init?.method === "POST" ? new Promise(() => {}) : send(url, init);
  });

/** What people have written in a session, as the server has it. */
async function written(server: TestServer, id: string) {
  const { messages } = await server.json(`/api/sessions/${id}/messages`);
  return messages.filter(({ author }) => author.kind === "person").map(({ text }) => text);
}

test("messages that hang or fail outlive their tab, and two tabs send them once and in order", async ({
  page,
  context,
  skein: { server },
}) => {
  const id = await startChat(page, "First");
  await hangSends(page);
  await say(page, "Second");
  await say(page, "Third");
  await expect(unsent(page)).toHaveText([/^SecondSending…$/, /^ThirdSending… It follows/]);
  await expect(composer(page)).toHaveValue("");
  await page.close();

  await context.route(MESSAGES, (route) => route.abort());
  const tabs = [await context.newPage(), await context.newPage()] as const;
  for (const tab of tabs) await tab.goto(`/s/${id}`);
  await say(tabs[1], "Fourth");
  for (const tab of tabs) {
    await expect(unsent(tab)).toHaveText([/Second.*cannot be reached/, /Third/, /Fourth/]);
  }
  await context.unroute(MESSAGES);
  for (const tab of tabs) await expect(unsent(tab)).toHaveCount(0);
  expect(await written(server, id)).toEqual(["First", "Second", "Third", "Fourth"]);
  await expect(alert(tabs[1])).toHaveCount(0);
});

test("a first message whose answers are lost makes one chat and one message, across reloads", async ({
  page,
  skein: { server },
}) => {
  const chats = async () => (await server.json("/api/sessions")).sessions;
  const before = (await chats()).length;
  await page.goto("/");
  await page.route("**/api/sessions", loseAnswer);
  await page.route(MESSAGES, loseAnswer);
  await say(page, "Only once");
  await expect(unsent(page)).toHaveText([/Only once.*cannot be reached/]);
  await page.reload();
  await expect(unsent(page)).toHaveText([/Only once.*cannot be reached/]);
  await expect(composer(page)).toHaveValue("");

  await page.unroute("**/api/sessions");
  await page.waitForEvent("requestfailed", (request) => request.url().endsWith("/messages"));
  await page.reload();
  await expect(unsent(page)).toHaveCount(1);
  await page.unrouteAll({ behavior: "wait" });
  await expect(unsent(page)).toHaveCount(0);
  const after = await chats();
  expect(after).toHaveLength(before + 1);
  expect(await written(server, after[0].id)).toEqual(["Only once"]);
});

test("a steer waits in the outbox, and reaches its child after a reload", async ({
  page,
  skein,
}) => {
  const held = gate();
  skein.play(oneSurvey(held));
  const id = await startChat(page, "Delegate");
  await expect(card(page, "Survey")).toContainText("Looking");
  const [child] = (await skein.server.json(`/api/sessions/${id}/children`)).children;
  await button(page, "Inspect").click();
  await page.getByRole("treeitem", { name: /Survey/ }).click();
  await hangSends(page);
  await page.getByRole("textbox", { name: "Steer this child" }).fill("Look north");
  await page.keyboard.press("Enter");
  await expect(unsent(page)).toHaveText([/Look northSending…/]);
  await page.goto("/");
  await expect.poll(() => written(skein.server, child.id)).toEqual(["Look north"]);
  held.open();
});

test("a refused message says why, and is not lost with its chat", async ({ page, skein }) => {
  skein.play(() => "Noted.");
  const id = await startChat(page, "First");
  await expect(bubbles(page)).toHaveCount(2);
  const held = gate();
  await page.route(MESSAGES, (route) => held.pass().then(() => route.continue()), { times: 1 });
  await say(page, "Worth keeping");
  await held.reached;
  await skein.server.api(`/api/sessions/${id}`, { method: "DELETE" });
  held.open();
  await page.getByRole("link", { name: "Start a new chat" }).click();
  await expect(alert(page)).toContainText("Not sent.");
  await button(page, "Edit").click();
  await expect(unsent(page)).toHaveCount(0);
  await expect(composer(page)).toHaveValue("Worth keeping");
});

test("a double click, or a second try after a lost answer, creates one of each", async ({
  page,
  skein: { server },
}) => {
  const titled = async (wanted: string) =>
    (await server.json("/api/sessions")).sessions.filter(({ title }) => title === wanted);
  await page.goto("/settings/people");
  await expect(page.getByText("No invitations are open.")).toBeVisible();
  // The second click comes after the first is answered, and no time passes between them.
  await page.evaluate(() => (performance.now = () => 0));
  for (let click = 0; click < 2; click++) {
    const answered = page.waitForResponse((response) => response.request().method() === "POST");
    await button(page, "Create invitation").click();
    await answered;
  }
  expect((await server.json("/api/invites")).invites).toHaveLength(1);

  await page.goto("/");
  await button(page, "Take the tour").evaluate((tour: HTMLElement) => {
    tour.click();
    tour.click();
  });
  await page.waitForURL(/\/s\//);

  await server.json("/api/workflows", { body: { name: "Count", script: "return 1" } });
  await page.goto("/workflows");
  await page.route("**/runs", loseAnswer, { times: 1 });
  await button(page, "Run Count").click();
  await button(page, "Run in a new chat").click();
  await expect(page.getByText("cannot be reached")).toBeVisible();
  await button(page, "Run in a new chat").click();
  await page.waitForURL(/\/s\//);
  expect(await titled("Count")).toHaveLength(1);
  expect(await titled("A scripted tour")).toHaveLength(1);
});
