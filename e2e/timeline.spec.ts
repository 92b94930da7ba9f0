import { text } from "node:stream/consumers";
import { expectAccessible } from "./support/accessibility";
import {
  button,
  byAgent,
  delegate,
  expect,
  finish,
  heldAt,
  opensWith,
  startChat,
  test,
} from "./support/browser";
import { gate } from "./support/model";

test("the timeline follows a run, leads by keyboard to what the model saw, and opens through a link", async ({
  page,
  skein,
}) => {
  const held = gate();
  let attempts = 0;
  skein.play(
    byAgent({
      chat: opensWith(delegate("Flaky", "Slow")),
      Flaky: () =>
        ++attempts === 1
          ? { status: 503, body: { error: { message: "Too busy" } } }
          : finish("Got there."),
      Slow: heldAt(held, "Looking", finish("Found it.")),
    }),
  );
  const id = await startChat(page, "Survey");
  await page.goto(`/s/${id}?inspect=timeline`);
  const grid = page.getByRole("grid", { name: "Timeline" });
  const cell = (row: string, name: RegExp) =>
    grid.getByRole("row", { name: row }).getByRole("gridcell", { name });
  const cursor = page.locator("#timeline-cursor");
  await expect(cell("Slow", /^Model call, under way/)).toBeVisible();
  await expect(cell("Flaky", /^Failed call.*Too busy/)).toBeAttached();
  await expect(cell("Flaky", /^Completed.*Its parent read this/)).toBeVisible();

  const news = page.waitForResponse(/timeline\?since=[1-9]/);
  held.open();
  expect(JSON.stringify(await (await news).json())).not.toContain("Too busy");
  await expect(cell("Slow", /^Completed.*Its parent read this/)).toBeVisible();
  await expect(page.getByTestId("read-lines")).toHaveAttribute("d", /^(M[^M]+){2}$/);
  await expectAccessible(page);

  const width = async () => (await cell("Flaky", /^Waiting to call/).boundingBox())!.width;
  const whole = await width();
  await cell("Flaky", /^Waiting to call/).click();
  await page.keyboard.press("+");
  await expect.poll(width).toBeGreaterThan(whole * 1.2);
  await expect(page).toHaveURL(/period=/);
  await page.getByRole("combobox", { name: "Rows" }).selectOption("Slowest first");
  await page.getByRole("button", { name: "Show the whole time" }).click();
  await expect(page).not.toHaveURL(/period=/);
  await page.goBack();
  await expect.poll(width).toBeGreaterThan(whole * 1.2);
  await cell("Flaky", /^Waiting to call/).click();
  await page.keyboard.press("0");
  await expect(page).not.toHaveURL(/period=/);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -200);
  await page.keyboard.up("Control");
  await expect(page).toHaveURL(/period=/);

  for (let presses = 0; presses < 4; presses++) await page.keyboard.press("ArrowRight");
  await expect(cursor).toHaveAccessibleName(/^Completed/);
  await page.keyboard.press("Enter");
  await expect(cursor).toHaveAccessibleName(/^Model call.*read 1 notice/);
  await page.keyboard.press("Enter");
  const messages = page.getByRole("list", { name: "Messages" });
  await expect(messages.getByRole("listitem").last()).toContainText(
    /NoticeHiddenNew<agent_notice>[^]*Got there/,
  );
  await page.getByRole("button", { name: /^System prompt/ }).click();
  await expectAccessible(page);
  await button(page, "Latest step").click();
  await expect(messages).toContainText("Found it.");

  const { token } = await skein.server.json(`/api/sessions/${id}/shares`, {
    body: { audience: "public" },
  });
  await page.context().clearCookies();
  await page.goto(`/share/${token}?inspect=timeline`);
  await expect(cell("Flaky", /^Failed call(?!.*Too busy)/)).toBeAttached();
  await expect(page.getByRole("tab", { name: "What the model saw" })).toHaveCount(0);
  await button(page, "Export the tree").click();
  const saving = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "Export as Markdown" }).click();
  expect((await saving).suggestedFilename()).toBe("Survey.md");
  expect(await text(await (await saving).createReadStream())).toMatch(/## Slow[^]*> Found it\./);
});
