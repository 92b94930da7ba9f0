import type { Page } from "@playwright/test";
import {
  bubbles,
  button,
  choose,
  composer,
  expect,
  heldAt,
  say,
  setVisibility,
  startChat,
  test,
  transcript,
} from "./support/browser";
import { gate } from "./support/model";
import { addPerson } from "./support/people";

// A server of their own, since a team chat that another test left would count as unread.
const EXPORTS = ["Export as Markdown", "Export as JSON"];

test.use({ serverEnv: { SKEIN_MAX_DEPTH: 2 } });

const listed = (page: Page, title: string, shelf = "Chats") =>
  page.getByRole("list", { name: shelf }).getByRole("link", { name: title });

async function optionsOf(page: Page, title: string) {
  await button(page, `Options for ${title}`).click();
  return page.getByRole("menuitem");
}

test("an owner opens a chat to someone, they talk, and closing it shuts them out", async ({
  page,
  browser,
  skein,
}) => {
  const editor = await addPerson(skein.server, "member", "Lead Editor");
  const guest = await editor.open(browser);
  skein.play(() => "Noted.");
  await startChat(page, "Launch plan");
  await expect(bubbles(page)).toHaveCount(2);

  await composer(page).pressSequentially("Look, @edi");
  await expect(page.getByRole("option")).toHaveText(["Lead Editorcannot see this chat"]);
  await page.keyboard.press("Enter");
  await expect(composer(page)).toHaveValue("Look, @Lead Editor ");
  const warning = page.getByText("Lead Editor cannot see this chat");
  await expect(warning).toBeVisible();
  await button(page, "People: Private").click();
  await page.getByRole("checkbox", { name: "Lead Editor" }).check();
  await page.keyboard.press("Escape");
  await expect(warning).toBeHidden();
  await choose(page, "Chat settings", /When mentioned/);
  await expect(composer(page)).toHaveAttribute("placeholder", /@agent/);
  const calls = skein.model.requests.length;
  await composer(page).press("Enter");

  await expect(listed(guest, "Launch plan")).toContainText("Mentions you");
  await expect(guest).toHaveTitle(/^\(1\) /);
  await listed(guest, "Launch plan").click();
  await expect(guest).toHaveTitle("Launch plan · Skein");
  await expect(page.getByText("Here now: Lead Editor")).toBeAttached();
  await expect(guest.getByRole("button", { name: "People" })).toHaveCount(0);
  await expect(await optionsOf(guest, "Launch plan")).toHaveText([
    "Pin",
    "Archive",
    "Rename",
    ...EXPORTS,
  ]);
  await guest.keyboard.press("Escape");

  await composer(guest).fill("Friday?");
  await expect(page.getByText("Lead Editor is typing")).toBeVisible();
  await composer(guest).press("Enter");
  await expect(bubbles(page).last()).toHaveAccessibleName("Lead Editor");
  await expect(page.getByText("is typing")).toHaveCount(0);

  const held = gate();
  skein.play(heldAt(held, "Friday", " works."));
  await say(page, "Decide, @agent");
  await expect(bubbles(guest).last()).toHaveText("Friday");
  await say(guest, "Good.");
  await expect(bubbles(page).last()).toHaveText("Good.");
  await expect(transcript(page).getByText("Pending")).toHaveCount(0);
  held.open();
  const ending = ["Friday?", "Decide, @agent", "Friday works.", "Good."];
  for (const one of [page, guest]) await expect(bubbles(one)).toContainText(ending);
  await expect(button(page, "Stop")).toBeHidden();
  expect(skein.model.requests).toHaveLength(calls + 1);
  expect(skein.model.requests.at(-1)!.userTexts.at(-2)).toMatch(/"Lead Editor".*Friday\?$/s);

  await button(page, "People: 2 people").click();
  await page.getByRole("checkbox", { name: "Lead Editor" }).uncheck();
  await expect(guest.getByRole("heading", { name: "Chat not found" })).toBeVisible();
  await expect(listed(guest, "Launch plan")).toHaveCount(0);
  await expect(page.getByText("Here now")).toHaveCount(0);
  await guest.context().close();
});

test("a viewer reads a team's chat, and has only controls that work", async ({
  browser,
  skein,
}) => {
  const { id } = await skein.server.json("/api/sessions", {
    body: { title: "Minutes", visibility: "team", answers: "mentioned" },
  });
  const page = await (await addPerson(skein.server, "viewer")).open(browser, `/s/${id}`);
  await skein.server.json(`/api/sessions/${id}/messages`, { body: { text: "Agreed." } });
  await expect(bubbles(page)).toHaveText(["Agreed."]);
  await expect(composer(page)).toHaveCount(0);
  await expect(page.getByRole("link", { name: "New chat" })).toHaveCount(0);

  await expect(await optionsOf(page, "Minutes")).toHaveText(["Pin", "Archive", ...EXPORTS]);
  await page.getByRole("menuitem", { name: "Pin" }).click();
  await expect(listed(page, "Minutes", "Pinned")).toBeVisible();
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("archive");
  await page.getByRole("option", { name: "Archive this chat" }).click();
  await expect(page.getByRole("link", { name: "Minutes" })).toHaveCount(0);
  await page.goto("/");
  await button(page, "Show archived").click();
  await expect(listed(page, "Minutes", "Archived")).toBeVisible();

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("minu");
  await expect(page.getByRole("option").first()).toHaveText("MinutesArchived");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/s/${id}`);
  await skein.server.api(`/api/sessions/${id}`, { method: "DELETE" });
  await page.context().close();
});

test("eight hidden tabs all count a chat that has finished, and notify of it", async ({
  browser,
  skein,
}) => {
  test.slow();
  const member = await addPerson(skein.server, "member");
  const context = await member.context(browser, { permissions: ["notifications"] });
  const notified = new Set<string>();
  await context.exposeFunction("record", (words: string) => notified.add(words));
  await context.addInitScript(() => {
    window.Notification = class extends Notification {
      // Chromium's headless build says "denied" here, whatever was granted.
      static override permission = "granted" as const;
      constructor(title: string, options: NotificationOptions) {
        super(title, options);
        (window as any).record(`${title}: ${options.body}`);
      }
    };
  });
  const held = gate();
  skein.play(heldAt(held, "Working", " and done."));
  const first = await context.newPage();
  await startChat(first, "Long job");
  await button(first, "Account: Member").click();
  await first.getByRole("menuitem", { name: "Turn on notifications" }).click();
  for (let tab = first; ; await (tab = await context.newPage()).goto(first.url())) {
    await expect(listed(tab, "Long job")).toHaveText("Long jobRunning");
    await setVisibility(tab, "hidden");
    if (context.pages().length === 8) break;
  }
  // The tab that opened the stream can go.
  await first.close();
  held.open();
  const tabs = context.pages();
  for (const tab of tabs) await expect(tab).toHaveTitle("(1) Long job · Skein");
  await expect.poll(() => [...notified]).toEqual(["Long job: There is something new."]);

  await setVisibility(tabs[0]!, "visible");
  for (const tab of tabs) await expect(tab).toHaveTitle("Long job · Skein");
  await context.close();
});
