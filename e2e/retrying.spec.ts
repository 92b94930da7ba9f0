import type { Locator, Page } from "@playwright/test";
import { expectAccessible } from "./support/accessibility";
import {
  bubbles,
  button,
  byAgent,
  card,
  cards,
  delegate,
  expect,
  finish,
  heldAt,
  opensWith,
  receipts,
  startChat,
  test,
} from "./support/browser";
import { gate, type Script, type ScriptedRequest } from "./support/model";

test.use({ serverEnv: { SKEIN_MAX_RUNNING: 2 }, reducedMotion: "reduce" });

const overview = (page: Page) => page.getByRole("region", { name: "Overview" });
const refusal = (message: string) => ({ status: 400, body: { error: { message } } });
const works = () => heldAt(gate(), "Looking", "")();
const failsOnce =
  (error: string, then: Script = works) =>
  (request: ScriptedRequest) =>
    request.lastUser.includes("try again") ? then(request) : refusal(error);

/** The page's timers stand still from here on, so that a second click is never a late one. */
async function clickAndFreeze(page: Page, target: Locator) {
  await target.hover();
  await expect(target).toBeEnabled();
  await page.evaluate(() => {
    const setTimeout = window.setTimeout.bind(window);
    const frozen = (run: () => void, ms = 0) => (ms >= 400 ? 0 : setTimeout(run, ms));
    Object.assign(window, { setTimeout: frozen });
  });
  await page.mouse.down();
  await page.mouse.up();
}

test("the second half of a double click on Retry stops nobody, and no card changes its place", async ({
  page,
  skein,
}) => {
  skein.play(
    byAgent({ chat: opensWith(delegate("Busy", "Bad")), Bad: failsOnce("No."), child: works }),
  );
  await startChat(page, "Split it");
  await expect(cards(page)).toContainText([/Bad.*Failed/, "Busy"]);
  await expect(bubbles(page).last()).toHaveText("Reports read: 1.");
  const stops: string[] = [];
  page.on("request", (request) => request.url().endsWith("/stop") && stops.push(request.url()));

  await clickAndFreeze(page, button(page, "Retry Bad"));
  await expect(cards(page)).toContainText([/Bad.*Running/, "Busy"]);
  await expect(button(page, "Stop Bad")).toBeDisabled();
  await page.mouse.down();
  await page.mouse.up();

  // Once the pointer has gone elsewhere, a click is meant.
  await button(page, "Stop Busy").hover();
  await button(page, "Stop Busy").click();
  await expect(cards(page)).toContainText([/Bad.*Running/, /Busy.*Cancelled/]);
  expect(stops).toHaveLength(1);
});

test("a cancelled card has Retry, and the focus stays near after Stop and Retry", async ({
  page,
  skein,
}) => {
  skein.play(byAgent({ chat: opensWith(delegate("Survey")), child: works }));
  await startChat(page, "Look");
  const focus = card(page, "Survey").locator(":focus");
  await button(page, "Stop Survey").press("Enter");
  await expect(card(page, "Survey")).toContainText("Cancelled");
  await expect(focus).toHaveCount(1);
  await button(page, "Retry Survey").press("Enter");
  await expect(card(page, "Survey")).toContainText("Running");
  await expect(focus).toHaveCount(1);
  await button(page, "Stop all").press("Enter");
  await expect(button(page, "Stop all")).toBeHidden();
  await expect(page.getByRole("main").locator(":focus")).toHaveCount(1);
});

test("a chosen cause is retried alone, and a bulk cancel asks, spares retries and is undone", async ({
  page,
  skein,
}) => {
  skein.play(
    byAgent({
      chat: opensWith(delegate("Bad 1", "Bad 2", "A", "B", "C", "D")),
      "Bad 1": failsOnce("Error code 1301"),
      "Bad 2": failsOnce("Error code 1214"),
      child: works,
    }),
  );
  const id = await startChat(page, "Fan out");
  await page.goto(`/s/${id}?inspect=tree`);
  await expect(button(page, "2 running")).toBeVisible();
  await page.getByRole("button", { name: /^1× .*1301/ }).click();
  await button(page, "Retry 1 with this cause").press("Enter");
  await expect(button(page, "3 queued")).toBeVisible();
  await expect(overview(page).getByRole("button", { name: /^Retry/ })).toHaveCount(0);
  await expect(overview(page).locator(":focus")).toHaveCount(1);
  await button(page, "Clear the filter").click();

  await button(page, "Cancel all queued").click();
  const dialog = page.getByRole("alertdialog");
  await expect(dialog.getByLabel("1 retry that a person asked for")).not.toBeChecked();
  await expectAccessible(page, "the choice of what to cancel");
  await button(page, "Cancel 2 children").click();
  await expect(button(page, "2 cancelled")).toBeVisible();
  await expect(button(page, "1 queued")).toBeVisible();
  await expect(button(page, "Retry all cancelled")).toBeVisible();
  await button(page, "Undo").click();
  await expect(button(page, "3 queued")).toBeVisible();

  await button(page, "Cancel all queued").press("Enter");
  await button(page, "Cancel 3 children").press("Enter");
  await expect(button(page, "3 cancelled")).toBeVisible();
  await expect(page.locator("body :focus")).toHaveCount(1);
  await button(page, "Stop all").click();
});

test("a workflow's failed child is retried into its result, and the timeline says so", async ({
  page,
  skein,
}) => {
  const script = `return (await parallel([() => agent("Your job: Bad.", { label: "Bad" })]))[0].summary ?? "Nothing.";`;
  const chat = opensWith({ calls: [["workflow", { script }]] });
  skein.play(byAgent({ chat, Bad: failsOnce("No.", () => finish("Found it.")) }));
  const id = await startChat(page, "Run it");
  const workflow = page.getByTestId("workflow-card");
  await expect(workflow).toContainText(/Completed.*1 failed/);
  await button(page, "Retry Bad").click();
  await expect(receipts(page)).toHaveText(/The workflow's replay finished · delivered/);
  await expect(workflow).toContainText(/Replayed.*1 of 1 completed/);
  await receipts(page).getByRole("button").click();
  await expect(receipts(page)).toContainText("Found it.");

  // As if the person had come back to retry it minutes later.
  await page.route("**/timeline*", async (route) => {
    const text = await (await route.fetch()).text();
    const { createdAt } = JSON.parse(text).lanes.flatMap(({ runs }) => runs)[1] ?? {};
    const body = text.replace(/\b\d{13}\b/g, (time) =>
      String(Number(time) < createdAt ? Number(time) - 387_000 : time),
    );
    await route.fulfill({ contentType: "application/json", body });
  });
  await page.goto(`/s/${id}?inspect=timeline`);
  await expect(page.getByRole("gridcell", { name: /^Workflow replayed/ })).toBeAttached();
  const fold = page.getByText(/^6m \d+s with no work/);
  await expect(fold).toBeAttached();
  const row = (await page.getByRole("row", { name: "Run it" }).boundingBox())!;
  expect((await fold.boundingBox())!.y, "No row hides the label").toBeGreaterThan(
    row.y + row.height,
  );
});
