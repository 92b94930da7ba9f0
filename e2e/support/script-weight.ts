import { gzipSync } from "node:zlib";
import { expect as impatiently, type Page } from "@playwright/test";
import { byAgent, delegate, finish, opensWith } from "./agents";
import { bubbles, cards, composer } from "./browser";
import type { TestServer } from "./server";

/** The benchmark runs this outside Playwright's runner, and so without its patience. */
const expect = impatiently.configure({ timeout: 30_000 });

/** Gzipped script, in kilobytes of 1,000 bytes. */
export const MAX_SCRIPT_KB = { chat: 250, "live shared page": 200 };

/** The model of a chat that is to be weighed. */
export const weighedChat = byAgent({
  chat: opensWith(delegate("Prices", "Terms")),
  child: () => finish("Found **it**."),
});

/**
 * Opens a `weighedChat` in one blank page and a live link to it in another, and counts every script
 * that each has fetched by the time it has drawn new Markdown.
 */
export async function weighPages(
  { json }: Pick<TestServer, "json">,
  id: string,
  [member, visitor]: [Page, Page],
): Promise<typeof MAX_SCRIPT_KB> {
  const [chat, shared] = [await countScripts(member), await countScripts(visitor)];
  const { url } = await json(`/api/sessions/${id}/shares`, { body: { audience: "public" } });
  await member.goto(`/s/${id}`);
  await expect(bubbles(member).last()).toHaveText("Reports read: 2.");
  await expect(composer(member)).toBeEnabled();
  await visitor.goto(url);
  await json(`/api/sessions/${id}/messages`, { body: { text: "A **new** word" } });
  for (const page of [member, visitor]) {
    await expect(bubbles(page).locator("strong")).toHaveText("new");
    await expect(cards(page).locator("strong")).toHaveText(["it", "it"]);
  }
  return { chat: await chat(), "live shared page": await shared() };
}

/** What a page preloads two seconds after it has settled is held back, however slow the machine. */
async function countScripts(page: Page) {
  await page.addInitScript(() => {
    const schedule = setTimeout;
    const unlessLate = (work: () => void, ms = 0) => (ms >= 2_000 ? 0 : schedule(work, ms));
    Object.assign(window, { setTimeout: unlessLate });
  });
  const urls = new Set<string>();
  page.on("request", (request) => {
    if (new URL(request.url()).pathname.endsWith(".js")) urls.add(request.url());
  });
  return async () => {
    let bytes = 0;
    // A worker's script has no body that can be read from here, so each is fetched again.
    for (const url of urls) bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
    return bytes / 1_000;
  };
}
