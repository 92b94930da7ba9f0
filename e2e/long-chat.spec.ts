import { bubbles, button, expect, say, test, transcript } from "./support/browser";
import { longChat } from "./support/long-chat";

test.use({ contextOptions: { reducedMotion: "no-preference" } });

test("a long chat stays a small page to its very start, and forgets that start at its end", async ({
  page,
  skein,
}) => {
  skein.play(() => "Heard.");
  await page.goto(`/s/${await longChat(skein.server, 1_300)}`);
  const remark = (seq: number) => page.getByText(`Remark ${seq}.`, { exact: true });
  const earlier = button(page, "Load earlier history");
  const scrollBackToStart = () =>
    expect(async () => {
      await transcript(page).evaluate((frame) => frame.scrollTo(0, 0));
      await expect(remark(1)).toBeInViewport({ timeout: 100 });
    }).toPass({ intervals: [0] });
  await expect(remark(1_300)).toBeInViewport();
  await scrollBackToStart();
  await expect.poll(() => transcript(page).locator("*").count()).toBeLessThan(400);
  await expect(earlier).toHaveCount(0);

  // Rows that are drawn or put away on the way never move those in view.
  const slips = await transcript(page).evaluate(async (frame) => {
    const settle = async () => {
      for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
    };
    frame.scrollTop = frame.scrollHeight / 2;
    const inView = () =>
      [...frame.querySelectorAll("article")].find((row) => row.getBoundingClientRect().top > 100);
    while (!inView()) await settle();
    await settle();
    const found = [];
    for (let step = 0; step < 12; step++) {
      const row = inView()!;
      const expected = row.getBoundingClientRect().top + 400;
      frame.scrollTop -= 400;
      await settle();
      found.push(Math.abs(row.getBoundingClientRect().top - expected));
    }
    return found;
  });
  expect(Math.max(...slips)).toBeLessThan(2);

  await say(page, "One more");
  await expect(bubbles(page).filter({ hasText: "Heard." })).toBeInViewport();
  await expect(earlier).toHaveCount(1);
  await scrollBackToStart();
});
