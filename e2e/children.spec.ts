import {
  alert,
  bubbles,
  button,
  byAgent,
  card,
  cards,
  choose,
  delegate,
  expect,
  finish,
  heldAt,
  oneSurvey,
  opensWith,
  receipts,
  say,
  startChat,
  test,
  transcript,
} from "./support/browser";
import { gate } from "./support/model";

test.use({ contextOptions: { reducedMotion: "no-preference" } });

test("children are live cards, the chat goes on, and each ending leaves a receipt", async ({
  page,
  skein,
}) => {
  const [pricing, reviews] = [gate(), gate()];
  const schema = { type: "object", properties: { stars: { type: "number" } } };
  skein.play(
    byAgent({
      chat: opensWith(delegate("Pricing", { label: "Reviews", schema })),
      Pricing: heldAt(pricing, "Reading the price list", finish("It costs **$12**.")),
      Reviews: heldAt(reviews, "Counting stars", finish({ stars: 4.5 })),
    }),
  );
  await startChat(page, "Research it");
  await expect(cards(page)).toContainText([
    /Running.*Reading the price list.*openai\/mock/,
    /Running.*Counting stars/,
  ]);
  await say(page, "Still there?");
  await expect(bubbles(page)).toHaveText(["Research it", "Still there?", "You said: Still there?"]);

  pricing.open();
  await expect(card(page, "Pricing")).toContainText(/Completed.*It costs \$12\..*110 tokens/);
  await expect(receipts(page)).toHaveText(["Pricing finished · delivered to the agent"]);
  await expect(bubbles(page).last()).toHaveText("Reports read: 1.");
  await receipts(page).getByRole("button").click();
  expect(await receipts(page).locator("pre").textContent()).toBe(
    skein.model.requests.at(-1)?.notices[0],
  );

  reviews.open();
  await expect(card(page, "Reviews").getByRole("definition")).toHaveText("4.5");
  await expect(bubbles(page).last()).toHaveText("Reports read: 2.");
  await expect(receipts(page)).toHaveCount(2);
  await expect(button(page, "Stop all")).toBeHidden();
});

test("a steer is never shown as refused, nor as pending once its child is stopped", async ({
  page,
  skein,
}) => {
  const [lastReply, next] = [gate(), gate()];
  skein.play(
    byAgent({
      chat: opensWith(delegate("Survey")),
      Survey: ({ called }) =>
        heldAt(called.length === 0 ? lastReply : next, "Looking", finish("Found it."))(),
    }),
  );
  await startChat(page, "Survey the market");
  await lastReply.reached;
  await card(page, "Survey").getByRole("link").click();
  await page.getByRole("navigation", { name: "Breadcrumbs" }).waitFor();
  await say(page, "Europe only");
  await expect(transcript(page)).toContainText("Pending");
  lastReply.open();
  await expect(transcript(page)).toContainText("Postponed to read new input");
  await expect(transcript(page)).not.toContainText("Refused");

  await next.reached;
  await say(page, "And Asia");
  await expect(transcript(page)).toContainText("Pending");
  await button(page, "Stop").click();
  await expect(transcript(page)).toContainText("Not read · this child ended first");
  next.open();
});

test("a child's page streams, steers, shows the whole result and continues", async ({
  page,
  skein,
}) => {
  const held = gate();
  const report = `${"A long finding. ".repeat(300)}The key point.`;
  skein.play(
    byAgent({
      chat: opensWith(delegate("Survey")),
      Survey: ({ lastUser }) => {
        if (lastUser.includes("And Asia?")) return finish("Asia too.");
        return lastUser.includes("Europe only") ? finish(report) : heldAt(held, "Looking", ".")();
      },
    }),
  );
  await startChat(page, "Survey the market");
  await card(page, "Survey").click();
  await expect(bubbles(page)).toContainText([/Task from.*Your job: Survey/, "Looking"]);
  await say(page, "Europe only");
  await expect(page.getByText("Pending ·")).toBeVisible();
  held.open();
  const results = page.getByRole("region", { name: "Result" });
  await expect(results).toContainText(report);
  await expect(page.getByRole("region", { name: "Status" })).toContainText("Completed");

  await say(page, "And Asia?");
  await expect(results).toContainText(["The key point.", "Asia too."]);
  await page.getByRole("navigation", { name: "Breadcrumbs" }).getByRole("link").click();
  await expect(card(page, "Survey")).toContainText(/Asia too\..*Run 2/);
  await expect(receipts(page)).toHaveCount(2);
});

test("a failed child shows its error and its refused results, and can be retried", async ({
  page,
  skein,
}) => {
  const chat = opensWith(delegate("Survey"));
  const broken = { status: 400, body: { error: { message: "No such archive." } } };
  skein.play(
    byAgent({ chat, Survey: ({ called }) => (called.length > 0 ? broken : finish({ wrong: 1 })) }),
  );
  await startChat(page, "Survey the market");
  await expect(card(page, "Survey")).toContainText(/Failed.*No such archive\..*1 result refused/);
  await card(page, "Survey").click();
  await expect(alert(page)).toContainText("No such archive.");
  await expect(button(page, "Retry")).toBeVisible();
  await page.goBack();

  skein.play(byAgent({ chat, Survey: () => finish("Found it.") }));
  await button(page, "Retry Survey").click();
  await expect(card(page, "Survey")).toContainText(/Completed.*Found it\./);
  await expect(receipts(page)).toContainText(["Survey failed ·", "Survey finished in run 2 ·"]);
});

test("one child is stopped alone, Stop spares the rest, and Stop all ends them", async ({
  page,
  skein,
}) => {
  const second = gate();
  const chat = ({ called }) =>
    called.length > 0 ? heldAt(gate(), "Meanwhile", "")() : delegate("One", "Two", "Three");
  skein.play(
    byAgent({
      chat,
      Two: heldAt(second, "Busy", finish("Done.")),
      child: heldAt(gate(), "Busy", ""),
    }),
  );
  await startChat(page, "Split it");
  await expect(bubbles(page).last()).toHaveText("Meanwhile");
  await button(page, "Stop One").click();
  await expect(cards(page)).toContainText([/Cancelled.*Admin/, "Running", "Running"]);

  await button(page, "Stop").click();
  await expect(button(page, "Resume")).toBeVisible();
  second.open();
  await expect(cards(page)).toContainText(["Cancelled", "Completed", "Running"]);
  await expect(receipts(page).last()).toHaveText("Two finished · waiting for the agent");
  await button(page, "Stop all").click();
  await expect(card(page, "Three")).toContainText("Cancelled");
  await expect(button(page, "Stop all")).toBeHidden();

  skein.play(({ notices }) => `Reports read: ${notices.length}.`);
  await button(page, "Resume").click();
  await expect(bubbles(page).last()).toHaveText("Reports read: 3.");
});

test("foreground children pause with Stop and go on with Resume", async ({ page, skein }) => {
  const held = gate();
  skein.play(oneSurvey(held));
  const { id } = await skein.server.json("/api/sessions", { body: {} });
  await page.goto(`/s/${id}`);
  await expect(page.getByText("Nothing here yet")).toBeVisible();
  const saved = page.waitForResponse((response) => response.request().method() === "PATCH");
  await choose(page, "Chat settings", /Foreground/);
  await saved;
  await say(page, "Survey the market");
  await expect(card(page, "Survey")).toContainText(/Running.*Looking.*Foreground/);
  await button(page, "Stop").click();
  await expect(card(page, "Survey")).toContainText("Paused");
  held.open();
  await button(page, "Resume").click();
  await expect(card(page, "Survey")).toContainText("Completed");
  await expect(bubbles(page).last()).toHaveText("Reports read: 1.");
});

test("nested children are counted on their parent's card, and lead back up", async ({
  page,
  skein,
}) => {
  const held = gate();
  skein.play(
    byAgent({
      chat: opensWith(delegate("Lead")),
      Lead: (request) =>
        request.notices.length === 2
          ? finish("Both in.")
          : opensWith(delegate("North", "South"))(request),
      child: heldAt(held, "Digging", finish("Dug.")),
    }),
  );
  await startChat(page, "Dig deep");
  await expect(cards(page)).toContainText(["2 children at work"]);
  await card(page, "Lead").click();
  await card(page, "North").click();
  const breadcrumbs = page.getByRole("navigation", { name: "Breadcrumbs" }).getByRole("link");
  await expect(breadcrumbs).toHaveText(["Dig deep", "Lead"]);
  await breadcrumbs.first().click();
  held.open();
  await expect(card(page, "Lead")).toContainText("Both in.");
  await expect(receipts(page)).toHaveCount(1);
});

test("a fork started over HTTP has its card where the conversation then ended", async ({
  page,
  skein,
}) => {
  skein.play(byAgent({ chat: () => "Hello.", child: () => finish("A second view.") }));
  const id = await startChat(page, "Hello?");
  await expect(bubbles(page)).toHaveCount(2);
  await expect(button(page, "Stop")).toBeHidden();
  const body = { task: "Your job: Review.", label: "Review", provider: "fork", delivery: "caller" };
  await skein.server.json(`/api/sessions/${id}/children`, { body });
  await expect(card(page, "Review")).toContainText(/A second view\..*Fork.*Reports to its caller/);
  await say(page, "Thanks");
  await expect(transcript(page).getByRole("article")).toContainText([
    "Hello?",
    "Hello.",
    "Review",
    "Thanks",
    "Hello.",
  ]);
  await expect(receipts(page)).toHaveCount(0);
});

const parts = (count: number) => Array.from({ length: count }, (_, at) => `Part ${at + 1}`);

test("every card and receipt of a hundred children can be in the page, also after a reload", async ({
  page,
  skein,
}) => {
  skein.play(byAgent({ chat: opensWith(delegate(...parts(100))), child: () => finish("Done.") }));
  await startChat(page, "Fan out");
  await expect(bubbles(page).last()).toHaveText("Reports read: 100.");
  await page.reload();
  await expect(page.getByText("Reports read: 100.")).toBeInViewport();
  await button(page, "Show all 100").click();
  await expect(cards(page).filter({ hasText: "Completed" })).toHaveCount(100);
  await button(page, "100 children finished · delivered to the agent").click();
  await expect(receipts(page)).toHaveCount(100);
});

test("a wide group has one receipt, which says when it will be read, with Read now", async ({
  page,
  skein,
}) => {
  const [first, last] = [gate(), gate()];
  const slow = heldAt(last, "Busy", finish("Done."));
  skein.play(
    byAgent({
      chat: opensWith(delegate(...parts(5))),
      child: heldAt(first, "Busy", finish("Done.")),
      "Part 4": slow,
      "Part 5": slow,
    }),
  );
  const id = await startChat(page, "Fan out");
  await expect
    .poll(() => skein.server.json(`/api/sessions/${id}`))
    .toMatchObject({ usage: { calls: 2 } });
  first.open();
  const receipt = page.getByTestId("group-receipt");
  await expect(receipt).toContainText("3 of 5 children finished");
  await expect(receipt).toContainText(
    "The agent will read 3 results when the other 2 have ended, or in 5 minutes.",
  );
  await button(page, "Read now").click();
  await expect(bubbles(page).last()).toHaveText("Reports read: 3.");
  await expect(receipt).toHaveText("3 of 5 children finished · delivered to the agent");
  last.open();
  await expect(bubbles(page).last()).toHaveText("Reports read: 5.");
  await expect(receipt).toHaveText("5 children finished · delivered to the agent");
});

test("the counts of a large run with a failure outlast it, and open the tree", async ({
  page,
  skein,
}) => {
  skein.play(
    byAgent({
      chat: opensWith(delegate(...parts(13))),
      child: () => finish("Done."),
      "Part 13": () => ({ status: 400 }),
    }),
  );
  await startChat(page, "Fan out");
  await expect(bubbles(page).last()).toHaveText("Reports read: 13.");
  await expect(button(page, "Stop all")).toHaveCount(0);
  await button(page, "13 children 1 failed 12 completed").click();
  await expect(page.getByRole("tree")).toBeVisible();
});

test("of five hundred cards only those near the view are drawn, and scrolling finds the rest", async ({
  page,
  skein,
}) => {
  skein.play(
    byAgent({ chat: opensWith(delegate(...parts(500))), child: heldAt(gate(), "Busy", "") }),
  );
  await startChat(page, "Fan out wide");
  await button(page, "Show all 500").click();
  await expect(card(page, "Part 1")).toBeInViewport();
  await transcript(page).evaluate((frame) => frame.scrollTo(0, frame.scrollHeight));
  await expect(card(page, "Part 500")).toBeVisible();
  await expect.poll(() => cards(page).count()).toBeLessThan(100);
  await transcript(page).evaluate((frame) => frame.scrollTo(0, 0));
  await expect(card(page, "Part 1")).toContainText("Busy");
  await button(page, "Stop all").click();
  await expect(card(page, "Part 1")).toContainText("Cancelled");
});
