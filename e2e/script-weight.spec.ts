import { expect, startChat, test } from "./support/browser";
import { MAX_SCRIPT_KB, weighedChat, weighPages } from "./support/script-weight";

/** React and Next alone weigh more, so a count below this has missed scripts. */
const FRAMEWORK_KB = 120;

test("a chat, and a shared page that draws live text, stay within their budgets of script", async ({
  page,
  context,
  browser,
  skein,
}) => {
  skein.play(weighedChat);
  const id = await startChat(page, "Compare the plans");
  const visitor = await browser.newPage();
  const weights = await weighPages(skein.server, id, [await context.newPage(), visitor]);
  await visitor.close();
  for (const name of ["chat", "live shared page"] as const) {
    expect.soft(weights[name], `kB on a ${name}`).toBeGreaterThan(FRAMEWORK_KB);
    expect.soft(weights[name], `kB on a ${name}`).toBeLessThanOrEqual(MAX_SCRIPT_KB[name]);
  }
});
