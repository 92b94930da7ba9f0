import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expectAccessible } from "./support/accessibility";
import {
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
  transcript,
} from "./support/browser";
import { gate } from "./support/model";

test.use({ serverEnv: { SKEIN_MAX_RUNNING: 2 }, reducedMotion: "reduce" });

const inspector = (page: Page) => page.getByLabel("Inspector", { exact: true });
const overview = (page: Page) => page.getByRole("region", { name: "Overview" });
const pane = (page: Page) => page.getByRole("region", { name: "Selected child" });
const items = (page: Page) => page.getByRole("treeitem");
const tab = (page: Page, name: string) => page.getByRole("tab", { name });
const refusal = (message: string) => ({ status: 400, body: { error: { message } } });

test("a mixed run is understood, walked by keyboard, answered, steered and retried from the inspector", async ({
  page,
  skein,
}) => {
  const held = gate();
  const slow = Array.from({ length: 10 }, (_, at) => `Slow ${at + 1}`);
  skein.play(
    byAgent({
      chat: opensWith(delegate("Done", "Bad 1", "Bad 2", "Asker", ...slow)),
      Done: () => finish("Found it."),
      Asker: ({ last }) =>
        last.role === "tool"
          ? finish(`Chose ${last.content}`)
          : { calls: [["ask_user", { question: "Which region?", options: ["South"] }]] },
      child({ firstUser, lastUser }) {
        if (/try again|Be brief/.test(lastUser)) return finish(`Heard: ${lastUser}`);
        const bad = /Bad (\d)/.exec(firstUser);
        return bad ? refusal(`Blocked (request r${bad[1]})`) : heldAt(held, "Looking", "")();
      },
    }),
  );
  await startChat(page, "Fan out");
  await expect(cards(page)).toContainText(["Asker", "Bad 1", "Bad 2", "Slow 1", "Slow 2"]);
  await expect(cards(page)).toHaveCount(5);
  await expect(page.getByTestId("child-group")).toContainText("9 children not shown");

  await button(page, "Inspect").press("Enter");
  await expect(overview(page)).toContainText(
    /3 of 14 children ended.*Asker Which region\?.*2× The endpoint refused.*Blocked.*2 writing/,
  );
  await expectAccessible(page, "the overview");
  const width = async () => (await inspector(page).boundingBox())!.width;
  const before = await width();
  await page.getByRole("separator", { name: "Width" }).press("ArrowRight");
  await expect.poll(width).toBeLessThan(before);

  await page.getByRole("button", { name: /^2× / }).click();
  await expect(items(page)).toContainText(["Bad 1", "Bad 2"]);
  await page.goBack();
  await page.getByRole("searchbox", { name: "Search children" }).fill("slow 1");
  await expect(page).toHaveURL(/q=slow\+1/);
  await page.getByRole("tree").press("Enter");
  const steering = pane(page).getByRole("textbox", { name: "Steer" });
  await steering.fill("Be brief");
  await page.reload();
  await expect(items(page).first()).toHaveAttribute("aria-selected", "true");
  await expect(pane(page)).toContainText(/Slow 1.*Looking/);
  await expect(steering).toHaveValue("Be brief");
  await steering.press("Enter");
  await expect(pane(page)).toContainText(/Be brief.*Pending/);

  await button(page, "Clear the filter").click();
  await expect(items(page).first()).toContainText("Done");
  await page.getByRole("tree").press("ArrowUp");
  await pane(page).getByRole("button", { name: "South" }).click();
  await expectAccessible(page, "a child");
  await button(page, "Close this child").click();
  await expect(page.getByRole("tree")).toBeFocused();

  await button(page, "Cancel all queued").click();
  await button(page, "Cancel 9 children").click();
  await expect(button(page, "9 cancelled")).toBeVisible();
  await button(page, "Retry all failed").click();
  await expect(overview(page)).toContainText("2 children retried.");
  await items(page).filter({ hasText: "Slow 2" }).click();
  await pane(page).getByRole("button", { name: "Stop Slow 2" }).click();
  held.open();
  await expect(button(page, "4 completed")).toBeVisible();
  await page.getByRole("tree").press("Escape");
  await expect(button(page, "Inspect")).toBeFocused();
});

test("results and receipts reach the team and a link, which gets no action and no cause", async ({
  page,
  browser,
  skein,
}) => {
  const schema = {
    type: "object",
    properties: { name: { type: "string" }, price: { type: "number" } },
  };
  const last = gate();
  skein.play(
    byAgent({
      chat: opensWith(delegate(...["One", "Two", "Bad"].map((label) => ({ label, schema })))),
      One: () => finish({ name: "=Acme", price: 10 }),
      Two: heldAt(last, "", finish({ name: "Bolt", price: 9 })),
      Bad: () => refusal("A private cause"),
    }),
  );
  const id = await startChat(page, "Compare");
  await expect(card(page, "One")).toContainText("Completed");
  await page.goto(`/s/${id}?inspect=results&sort=.price`);
  const names = (of: Page) => of.getByRole("rowheader");
  await expect(names(page)).toHaveText(["One", "Two", "Bad"]);
  last.open();
  await expect(names(page)).toHaveText(["Two", "One", "Bad"]);
  await expectAccessible(page, "results");
  const [csv] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Export as CSV").click(),
  ]);
  expect(readFileSync(await csv.path(), "utf8")).toBe(
    "\uFEFFChild,Status,name,price\r\nTwo,completed,Bolt,9\r\nOne,completed,'=Acme,10\r\nBad,failed,,\r\n",
  );

  await tab(page, "Receipts").click();
  const row = page.getByRole("row", { name: /Two/ });
  await row.getByRole("button", { name: /the step that read it/ }).click();
  await expect(transcript(page).locator("[aria-current]")).toHaveText(/Reports read: 3/);
  await receipts(page).filter({ hasText: "Two" }).getByRole("button").click();
  await transcript(page)
    .getByRole("button", { name: /go to the child/ })
    .click();
  await expect(pane(page).locator("[aria-current=location]").last()).toContainText("Bolt");

  const link = await skein.server.json(`/api/sessions/${id}/shares`, {
    body: { audience: "public" },
  });
  const phone = await browser.newContext({ viewport: { width: 390, height: 800 } });
  const visitor = await phone.newPage();
  await visitor.goto(`${link.url}?inspect=model`);
  await expect(overview(visitor)).toContainText("1× It failed. A link does not show why.");
  expect(await inspector(visitor).boundingBox()).toMatchObject({ width: 390, height: 800 });
  await expect(tab(visitor, "What the model saw")).toHaveCount(0);
  await expect(visitor.getByRole("button", { name: "Retry" })).toHaveCount(0);
  await items(visitor).first().click();
  await expect(pane(visitor)).toContainText("=Acme");
  await expect(pane(visitor)).toBeFocused();
  await expect(visitor.getByRole("textbox")).toHaveCount(0);
  await tab(visitor, "Receipts").click();
  await expect(names(visitor)).toHaveCount(3);
  await expectAccessible(visitor, "receipts on a phone");
  await tab(visitor, "Results").click();
  await visitor.getByRole("searchbox").fill("bolt");
  await expect(names(visitor)).toHaveText(["Two"]);
  const [json] = await Promise.all([
    visitor.waitForEvent("download"),
    button(visitor, "Export as JSON").click(),
  ]);
  expect(JSON.parse(readFileSync(await json.path(), "utf8"))).toMatchObject([
    { label: "Two", result: { name: "Bolt", price: 9 } },
  ]);
  await phone.close();
});
