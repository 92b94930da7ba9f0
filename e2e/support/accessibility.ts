import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, type Page } from "@playwright/test";

const AXE = readFileSync(fileURLToPath(import.meta.resolve("axe-core/axe.min.js")), "utf8");

/** What axe finds wrong with the page as it stands, one line for each element at fault. */
async function violationsOn(page: Page, rules?: string[]) {
  // Loading axe costs more than most checks, so each frame gets it once.
  for (const frame of page.frames()) {
    if (!(await frame.evaluate(() => "axe" in window))) await frame.evaluate(AXE);
  }
  const violations = await page.evaluate(
    async (runOnly) => (await axe.run({ resultTypes: ["violations"], ...runOnly })).violations,
    rules && { runOnly: rules },
  );
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)}\n${failureSummary}`),
  );
}

/** Colours that are still changing would be measured half way. */
function transitionsEnded(page: Page) {
  return page.evaluate(async () => {
    const finite = document
      .getAnimations()
      .filter(({ effect }) => effect?.getComputedTiming().endTime !== Infinity);
    await Promise.allSettled(finite.map(({ finished }) => finished));
  });
}

/** Runs all of axe's rules in the light theme, and in the dark one those that colour can change. */
export async function expectAccessible(page: Page, what = page.url()) {
  await page.emulateMedia({ colorScheme: "dark" });
  await transitionsEnded(page);
  const inTheDark = await violationsOn(page, ["color-contrast", "link-in-text-block"]);
  expect.soft(inTheDark, `${what}, dark`).toEqual([]);
  await page.emulateMedia({ colorScheme: "light" });
  await transitionsEnded(page);
  expect.soft(await violationsOn(page), `${what}, light`).toEqual([]);
}
