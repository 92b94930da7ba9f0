import type { Page } from "@playwright/test";
import {
  button,
  byAgent,
  card,
  choose,
  delegate,
  expect,
  finish,
  opensWith,
  say,
  startChat,
  test,
  transcript,
} from "./support/browser";
import type { Reply, Script } from "./support/model";
import { addPerson } from "./support/people";
import { IS_EDGE } from "./support/process";

test.use({ serverEnv: IS_EDGE ? {} : { SKEIN_SHELL: "real" } });

const shell = (command: string): Reply => ({ calls: [["shell", { command }]] });
const tray = (page: Page) => page.getByRole("region", { name: "Waiting for you" });
const ask = (page: Page) => page.getByTestId("ask");
const settings = (page: Page) => page.getByRole("button", { name: "Chat settings" });

/** Makes the call, and then finishes with whatever it answered. */
const reports =
  (reply: Reply): Script =>
  ({ toolAnswers }) =>
    toolAnswers.length === 0 ? reply : finish(toolAnswers.at(-1)!);

test(
  "a grandchild's approval reaches everyone in the chat, and the first answer ends it",
  { tag: "@process" },
  async ({ page, browser, skein }) => {
    skein.play(
      byAgent({
        chat: opensWith(delegate("Release")),
        Release: opensWith(delegate("Builder")),
        Builder: reports(shell("echo '<b>built</b>' # \u202e")),
      }),
    );
    const id = await startChat(page, "Ship it");
    await expect(ask(page)).toContainText("Builder needs your approval");
    await expect(ask(page).locator("pre")).toHaveText("echo '<b>built</b>' # �");
    await expect(page.getByRole("link", { name: "Ship it Waiting for you" })).toBeVisible();
    await expect(page).toHaveTitle(/^\(\d+\) Waiting for you · Ship it/);

    await skein.server.json(`/api/sessions/${id}`, {
      method: "PATCH",
      body: { visibility: "team" },
    });
    const viewer = await (await addPerson(skein.server, "viewer")).open(browser, `/s/${id}`);
    await expect(ask(viewer)).toContainText("As a viewer, you cannot answer");
    await expect(ask(viewer).getByRole("button")).toHaveCount(0);
    const member = await (await addPerson(skein.server)).open(browser, `/s/${id}`);
    await settings(member).click();
    await expect(member.getByRole("radio", { name: "Automatic" })).toBeDisabled();
    await expect(member.getByRole("radio", { name: "Read-only" })).toBeEnabled();
    await member.keyboard.press("Escape");

    await ask(page).getByRole("link", { name: "Builder" }).click();
    await expect(page.getByRole("heading", { name: "Builder" })).toBeVisible();
    await expect(ask(page)).toBeVisible();
    await expect(transcript(page).getByRole("button", { name: /shell.*Waiting/ })).toBeVisible();
    await ask(member).getByLabel("Reason").fill("Not today.");
    await button(member, "Refuse").click();

    for (const one of [page, member, viewer]) await expect(tray(one)).toBeHidden();
    await expect(transcript(page)).toContainText("Refused by Member");
    await expect(transcript(page)).toContainText("Not today.");
    await expect(page).not.toHaveTitle(/Waiting/);
    for (const one of [member, viewer]) await one.context().close();
  },
);

test(
  "sixty alike are one group and one stroke, which stands until it is forgotten",
  { tag: "@process" },
  async ({ page, skein }) => {
    const parts = Array.from({ length: 60 }, (_, at) => `Part ${at}`);
    skein.play(
      byAgent({
        chat: opensWith(delegate(...parts)),
        child: (request) =>
          reports(shell(`echo ${/Part \d+/.exec(request.firstUser)![0]}`))(request),
      }),
    );
    await startChat(page, "Check every part");
    await button(page, "Show all 60").click();
    await expect(card(page, "Part 59")).toContainText("Waiting for you");
    await button(page, "59 more waiting").click();
    await expect(tray(page).getByRole("heading")).toHaveText(["every shell command · 49 listed"]);
    await expect(tray(page)).toContainText("10 more will be listed");
    await button(page, "Part 20 echo Part 20").click();
    await ask(page).getByLabel("Reason").fill("Half a thought");
    // A click that lands as another ask appears allows nothing, wherever the pointer was before.
    await page.mouse.move(0, 0);
    await button(page, "Part 10 echo Part 10").evaluate(async (other: HTMLElement) => {
      other.click();
      await Promise.resolve();
      const allow = [...document.querySelectorAll("button")].find(
        (one) => one.innerText === "Allow",
      );
      allow!.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
    });
    await expect(ask(page).locator("pre")).toHaveText("echo Part 10");
    await expect(ask(page).getByLabel("Reason")).toHaveValue("");
    await button(page, "Part 20 echo Part 20").click();
    await expect(ask(page).getByLabel("Reason")).toHaveValue("Half a thought");
    await expect(ask(page).locator("pre")).toHaveText("echo Part 20");
    await button(page, "Allow").click();
    await expect(card(page, "Part 20")).toHaveAttribute("data-status", "completed");

    const label = "In this chat: every shell command (59 waiting)";
    await page.getByLabel("Applies to").selectOption({ label });
    await button(page, "Refuse").click();
    await expect(tray(page)).toBeHidden();
    await settings(page).click();
    const standing = page.getByRole("region", { name: "Standing answers" });
    await expect(standing).toContainText("Refused by Admin");
    await button(page, "Forget every shell command").click();
    await expect(standing).toBeHidden();
    await page.keyboard.press("Escape");
    await expect(transcript(page)).toContainText("Reports read: 60.");
  },
);

test(
  "a long command scrolls, and its buttons stay in view",
  { tag: "@process" },
  async ({ page, skein }) => {
    skein.play(
      byAgent({
        chat: opensWith(delegate("Builder")),
        Builder: reports(shell("echo line\n".repeat(300))),
      }),
    );
    const id = await startChat(page, "Build it");
    await expect(button(page, "Allow")).toBeInViewport({ ratio: 1 });
    await page.setViewportSize({ width: 390, height: 660 });
    await expect(button(page, "Allow")).toBeInViewport({ ratio: 1 });
    const { children } = await skein.server.json(`/api/sessions/${id}/children`);
    await page.goto(`/s/${id}?inspect=tree&child=${children[0].id}`);
    await expect(
      page.getByLabel("Selected child").getByRole("button", { name: "Allow" }),
    ).toBeInViewport({ ratio: 1 });
  },
);

test("a chat starts in any mode, and its questions take a click or words", async ({
  page,
  skein,
}) => {
  const question = { question: "Which region should I cover?", options: ["North", "South"] };
  skein.play(({ last }) =>
    last.role === "tool" ? last.content! : { calls: [["ask_user", question]] },
  );
  await page.goto("/");
  await choose(page, "Chat settings", /Read-only/);
  await say(page, "Survey a market");
  await expect(ask(page)).toContainText(question.question);
  await expect(settings(page)).toContainText("read-only");

  await button(page, "South").click();
  await expect(transcript(page)).toContainText("Admin answered: South");
  await expect(transcript(page)).toContainText("Answered by Admin");
  await choose(page, "Chat settings", /Automatic/);
  await expect(settings(page)).toContainText("automatic");
  await say(page, "And another");
  await page.getByLabel("Your answer").fill("The islands");
  await expect(button(page, "Answer")).toBeEnabled();
  await page.keyboard.press("Enter");
  await expect(transcript(page)).toContainText("Admin answered: The islands");

  const made = await skein.server.json("/api/sessions", { body: { approvals: "automatic" } });
  expect(made.approvals).toBe("automatic");
});
