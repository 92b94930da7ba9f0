import type { Page } from "@playwright/test";
import {
  button,
  byAgent,
  card,
  delegate,
  expect,
  finish,
  heldAt,
  opensWith,
  startChat,
  test,
} from "./support/browser";
import { gate } from "./support/model";

test.use({ contextOptions: { reducedMotion: "no-preference" } });

const LABELS = ["Vendor comparison: Northwind", "Vendor comparison: Contoso"];
const CONTROLS =
  "button, select, input:not([type=radio], [type=checkbox]), nav a, a[aria-label], [role=treeitem], [role=row]";

function smallControls(page: Page) {
  return page
    .locator(CONTROLS)
    .filter({ visible: true })
    .evaluateAll((all) =>
      all
        .filter(
          (one) =>
            Math.min(one.getBoundingClientRect().width, one.getBoundingClientRect().height) < 44,
        )
        .map((one) => one.ariaLabel ?? one.textContent),
    );
}

function cutLabels(page: Page) {
  return page
    .getByText(/^Vendor comparison: \w+$/)
    .evaluateAll((all) =>
      all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.outerHTML),
    );
}

test("a phone's controls fit a finger, and labels are whole beside the inspector", async ({
  page,
  skein,
}) => {
  const held = gate();
  skein.play(
    byAgent({
      chat: opensWith(delegate(...LABELS)),
      [LABELS[0]!]: () => finish("Cheap."),
      [LABELS[1]!]: heldAt(held, "Looking", finish("Dear.")),
    }),
  );
  const id = await startChat(page, "Compare the vendors");
  await expect(card(page, LABELS[0]!)).toHaveAttribute("data-status", "completed");
  const { children } = await skein.server.json(`/api/sessions/${id}/children`);
  const views = ["tree", `tree&child=${children[1].id}`, "timeline", "results", "receipts"];
  for (const view of views) {
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.goto(`/s/${id}?inspect=${view}`);
    const label = page
      .getByRole("tabpanel")
      .getByText(/^Vendor comparison/)
      .filter({ visible: true })
      .first();
    await label.waitFor();
    await expect.poll(() => cutLabels(page), view).toEqual([]);
    await page.setViewportSize({ width: 390, height: 800 });
    await page.getByRole("dialog", { name: "Inspector" }).waitFor();
    await label.waitFor();
    await expect.poll(() => smallControls(page), view).toEqual([]);
  }
  await button(page, "Close the inspector").click();
  await button(page, "Open sidebar").click();
  await page.getByRole("dialog").getByRole("link", { name: "Recipes" }).waitFor();
  await expect.poll(() => smallControls(page)).toEqual([]);
  held.open();
});
