import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** What axe finds wrong with the page as it stands, one line for each element at fault. */
async function violationsOn(page: Page, rules?: string[]) {
  // No page frames another origin, so axe needs no second tab in which to join its results.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations } = await (rules ? axe.withRules(rules) : axe).analyze();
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
