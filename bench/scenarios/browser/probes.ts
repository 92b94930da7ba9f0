import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "@playwright/test";
import { composer, transcript } from "@/e2e/support/browser";

// Every time is taken by the page's own clock, so that none includes a round trip to Playwright.

const KEY_MS = 60;
const SENTENCE = "Compare the three plans and tell me which of them is cheapest. ";
/** About 6,000 pixels a second: a hard flick of a wheel or a thumb. */
const SCROLL_PX_PER_FRAME = 100;
const PATIENCE_MS = 60_000;

/** Something in the window: an element, and words that it must hold. */
export type Sight = [selector: string, text?: string];

/** From the start of the navigation until a frame has shown every sight, with the composer ready. */
export async function timeToOpen(page: Page, path: string, sights: Sight[]): Promise<number> {
  await page.goto(path, { waitUntil: "commit" });
  return page.evaluate(
    async ([wanted, patienceMs]) => {
      const isSeen = ([selector, text = ""]: Sight): boolean =>
        [...document.querySelectorAll(selector)].some((element) => {
          if (!element.textContent.includes(text)) return false;
          const { top, bottom } = element.getBoundingClientRect();
          return bottom > 0 && top < innerHeight;
        });
      while (!wanted.every(isSeen)) {
        if (performance.now() > patienceMs) {
          throw new Error(`Never saw ${wanted.filter((one) => !isSeen(one)).join(" and ")}.`);
        }
        await new Promise(requestAnimationFrame);
      }
      await new Promise((painted) => setTimeout(painted));
      return performance.now();
    },
    [[...sights, ["textarea:enabled"]] as Sight[], PATIENCE_MS] as const,
  );
}

/** The longest task on the main thread during `work`. Browsers report none under 50 ms: that is 0. */
export async function longestTaskDuring(page: Page, work: () => Promise<unknown>): Promise<number> {
  const tasks = await page.evaluateHandle(() => {
    const durations = [0];
    const observer = new PerformanceObserver((list) =>
      durations.push(...list.getEntries().map(({ duration }) => duration)),
    );
    observer.observe({ type: "longtask" });
    return { durations, observer };
  });
  await work();
  return tasks.evaluate(({ durations, observer }) => {
    const untold = observer.takeRecords().map(({ duration }) => duration);
    observer.disconnect();
    return Math.max(...durations, ...untold);
  });
}

/** For each key, from the browser's receiving it until the next frame has been drawn. */
export async function typingDelays(page: Page, keys: number): Promise<number[]> {
  const text = SENTENCE.repeat(Math.ceil(keys / SENTENCE.length)).slice(0, keys);
  await composer(page).fill("");
  const delays = await composer(page).evaluateHandle((field) => {
    const taken: Promise<number>[] = [];
    field.addEventListener("keydown", ({ timeStamp }) => {
      const drawn = new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      taken.push(drawn.then(() => performance.now() - timeStamp));
    });
    return taken;
  });
  // A typist does not wait for the page, so a stall delays every key that falls into it.
  const presses: Promise<void>[] = [];
  for (const key of text) {
    presses.push(page.keyboard.press(key));
    await sleep(KEY_MS);
  }
  await Promise.all(presses);
  if ((await composer(page).inputValue()) !== text) throw new Error("Keys were lost.");
  return delays.evaluate((taken) => Promise.all(taken));
}

/** Keeps the view at the top until no earlier page is left. */
export function pageBackToStart(page: Page): Promise<void> {
  return transcript(page).evaluate(async (frame, patienceMs) => {
    const deadline = performance.now() + patienceMs;
    while (frame.querySelector("button")?.textContent === "Load earlier history") {
      if (performance.now() > deadline) throw new Error("The start was never reached.");
      frame.scrollTop = 0;
      await new Promise(requestAnimationFrame);
    }
  }, PATIENCE_MS);
}

/** The time between frames, scrolling up from the middle through rows that were never drawn. */
export function scrollingFrames(scroller: Locator, frames: number): Promise<number[]> {
  return scroller.evaluate(
    async (frame, [count, pixels]) => {
      frame.scrollTop = frame.scrollHeight / 2;
      const times: number[] = [];
      while (times.length <= count) {
        await new Promise(requestAnimationFrame);
        times.push(performance.now());
        frame.scrollTop -= pixels;
      }
      return times.slice(1).map((time, at) => time - times[at]!);
    },
    [frames, SCROLL_PX_PER_FRAME] as const,
  );
}
