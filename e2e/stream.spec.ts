import {
  bubbles,
  button,
  card,
  composer,
  expect,
  heldAt,
  oneSurvey,
  receipts,
  setVisibility,
  signIn,
  startChat,
  test,
} from "./support/browser";
import { gate } from "./support/model";

test("a reload in mid-stream and a second tab show the same, with nothing missing", async ({
  page,
  context,
  skein,
}) => {
  const held = gate();
  skein.play(heldAt(held, "One two", " three."));
  await startChat(page, "Count");
  await expect(bubbles(page)).toHaveText(["Count", "One two"]);
  await page.reload();
  const second = await context.newPage();
  await second.goto(page.url());
  for (const tab of [page, second]) await expect(bubbles(tab)).toHaveText(["Count", "One two"]);
  held.open();
  for (const tab of [page, second])
    await expect(bubbles(tab)).toHaveText(["Count", "One two three."]);
});

test("work goes on with the browser closed", async ({ page, context, skein }) => {
  const held = gate();
  skein.play(oneSurvey(held));
  const id = await startChat(page, "Find out");
  await held.reached;
  await page.close();
  held.open();
  await expect.poll(async () => (await skein.server.json(`/api/sessions/${id}`)).busy).toBe(false);

  const later = await context.newPage();
  await later.goto(`/s/${id}`);
  await expect(card(later, "Survey")).toContainText("Found it.");
  await expect(bubbles(later).last()).toHaveText("Reports read: 1.");
});

test("hidden tabs release their streams, so an eighth loads, and catch up on return", async ({
  page,
  context,
  skein,
}) => {
  const held = gate();
  skein.play(heldAt(held, "Before", " and after."));
  await startChat(page, "Wait");
  let tab = page;
  for (let count = 1; count < 8; count++) {
    await expect(bubbles(tab)).toHaveText(["Wait", "Before"]);
    await setVisibility(tab, "hidden");
    tab = await context.newPage();
    await tab.goto(page.url());
  }
  held.open();
  await expect(bubbles(tab)).toHaveText(["Wait", "Before and after."]);
  await expect(bubbles(page)).toHaveText(["Wait", "Before"]);
  await setVisibility(page, "visible");
  await expect(bubbles(page)).toHaveText(["Wait", "Before and after."]);
});

test("across a restart the page says that it is reconnecting, stops its timers and catches up", async ({
  page,
  skein,
}) => {
  const held = gate();
  skein.play(oneSurvey(held));
  await page.clock.install({ time: 0 });
  await startChat(page, "Find out");
  const timer = card(page, "Survey").getByRole("timer");
  // The browser's clock is decades out, and the timer goes by the server's.
  await expect(timer).toHaveText(/^[1-9]\d?s$/);

  await skein.server.kill();
  await expect(page.getByText("Reconnecting")).toBeVisible();
  const frozen = await timer.textContent();
  await page.clock.fastForward("10:00");
  await expect(timer).toHaveText(frozen!);

  await skein.server.restart();
  await expect(card(page, "Survey")).toContainText("Attempt 1 was interrupted by a server restart");
  await expect(page.getByText("Reconnecting")).toBeHidden();
  held.open();
  await expect(bubbles(page)).toHaveText(["Find out", "Reports read: 1."]);
  await expect(receipts(page)).toHaveCount(1);
});

test("a page whose sign-in has ended says so and keeps what was typed", async ({
  page,
  context,
  skein,
}) => {
  skein.play(() => "Hello.");
  const id = await startChat(page, "Hello?");
  await expect(button(page, "Chat settings: mock")).toBeVisible();
  await composer(page).fill("Half a thought");
  await setVisibility(page, "hidden");
  await context.clearCookies();
  await setVisibility(page, "visible");
  await expect(page.getByText("You are signed out")).toBeVisible();
  await expect(bubbles(page)).toHaveCount(0);
  await page.getByRole("link", { name: "Sign in" }).click();
  await signIn(page);
  await expect(page).toHaveURL(`/s/${id}`);
  await expect(composer(page)).toHaveValue("Half a thought");
});
