import { MAX_MESSAGE_CHARS } from "@/lib/domain/limits";
import {
  alert,
  bubbles,
  button,
  choose,
  composer,
  expect,
  heldAt,
  say,
  startChat,
  test,
  transcript,
} from "./support/browser";
import { gate } from "./support/model";

test.use({ timezoneId: "Pacific/Auckland" });

test("a reply streams as Markdown, with its reasoning folded and its calls to open", async ({
  page,
  skein,
}) => {
  const held = gate();
  skein.play(async function* ({ called }) {
    if (called.length === 0)
      return yield { reasoning: "Best to look first.", calls: [["list_agents", {}]] };
    yield "## Plan\n\nThis is **half";
    await held.pass();
    yield " done**.\n\n| Step | Owner |\n| - | - |\n| Ship | Admin |";
  });
  await startChat(page, "Make a plan");
  const reply = bubbles(page).nth(1);
  await expect(reply.locator("strong")).toHaveText("half");
  await expect(reply.getByRole("heading")).toHaveText("Plan");
  held.open();
  await expect(reply.getByRole("cell")).toHaveText(["Ship", "Admin"]);
  await expect(button(page, "Stop")).toBeHidden();
  await expect(bubbles(page)).toHaveCount(2);

  await expect(page.getByText("Best to look first.")).toBeHidden();
  await button(page, "Reasoning").click();
  await expect(page.getByText("Best to look first.")).toBeVisible();
  await button(page, "list_agents").click();
  await expect(page.getByRole("figure")).toContainText(["Arguments", "Answer"]);
  expect(skein.model.requests[0]!.facts[0]).toContain("Time zone: Pacific/Auckland");
});

test("model output never becomes HTML, a request or an unsafe link", async ({ page, skein }) => {
  const elsewhere = `${skein.model.baseUrl}/picture.png`;
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  skein.play(
    () =>
      `![chart](${elsewhere}) [run](javascript:void(0)) [here](/api/me) <img src="${elsewhere}"> <b>bold</b>`,
  );
  await startChat(page, "<i>Show me</i>");
  await expect(bubbles(page)).toContainText(["<i>Show me</i>", "<b>bold</b>"]);
  await expect(bubbles(page).locator("a")).toHaveText(["Image: chart"]);
  await expect(bubbles(page).locator("img, b, i")).toHaveCount(0);
  expect(asked.filter((url) => !url.startsWith(skein.server.url))).toEqual([]);
});

test("Markdown that would freeze the parser is shown as text", async ({ page, skein }) => {
  skein.play(() => `${">".repeat(10_000)} the middle`);
  await startChat(page, "Go deep");
  await expect(bubbles(page).nth(1)).toContainText(">>> the middle");
});

test("Enter sends any text whole, but not when empty, shifted or composing", async ({
  page,
  skein,
}) => {
  skein.play(() => "Noted.");
  await startChat(page, "First");
  await expect(bubbles(page)).toHaveCount(2);
  await say(page, "  ");
  await expect(button(page, "Send")).toBeDisabled();

  await composer(page).fill("你好 👩‍👩‍👧 שלום");
  await composer(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await composer(page).dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await composer(page).press("Shift+Enter");
  await composer(page).pressSequentially("end");
  await composer(page).press("Enter");
  await expect(bubbles(page)).toHaveText(["First", "Noted.", "你好 👩‍👩‍👧 שלום end", "Noted."]);
  expect(skein.model.requests.at(-1)?.lastUser).toContain("你好 👩‍👩‍👧 שלום\nend");
});

test("an oversized message stays in the composer with the reason, and leaves no chat", async ({
  page,
  skein,
}) => {
  const chatCount = async () =>
    (await skein.server.json("/api/sessions?limit=1000")).sessions.length;
  const before = await chatCount();
  const text = "word ".repeat(MAX_MESSAGE_CHARS / 5 + 1);
  await page.goto("/");
  await say(page, text);
  await expect(alert(page)).toContainText("at most 250,000 characters");
  expect((await composer(page).inputValue()).length).toBe(text.length);
  expect(await chatCount()).toBe(before);
});

test("a message whose answer never comes is stored once, and holds up no other", async ({
  page,
  skein,
}) => {
  skein.play(() => "Noted.");
  await startChat(page, "First");
  await expect(bubbles(page)).toHaveCount(2);
  await page.route("**/messages", (route) => route.fetch(), { times: 1 });
  await say(page, "Only once");
  await expect(bubbles(page)).toHaveCount(4);
  await expect(page.getByText("Sending…")).toHaveCount(0);
  await expect(composer(page)).toHaveValue("");

  await say(page, "Last");
  await expect(bubbles(page)).toHaveText([
    "First",
    "Noted.",
    "Only once",
    "Noted.",
    "Last",
    "Noted.",
  ]);
});

test("an unknown tool and bad arguments show their errors, and the turn goes on", async ({
  page,
  skein,
}) => {
  skein.play(({ called }) =>
    called.length > 0
      ? "Sorry."
      : {
          calls: [
            ["teleport", {}],
            ["delegate", '{"task":'],
            ["delegate", { label: "No task" }],
          ],
        },
  );
  await startChat(page, "Try things");
  await expect(bubbles(page)).toHaveText(["Try things", "Sorry."]);
  await expect(transcript(page)).toContainText(
    /teleport.*teleport.*delegate.*JSON.*No task.*task:/,
  );
  await expect(page.getByTestId("child-card")).toHaveCount(0);
});

test("a failing model says why, and Retry goes on", async ({ page, skein }) => {
  skein.play(() => ({ status: 400, body: { error: { message: "The model is asleep." } } }));
  await startChat(page, "Wake up");
  await expect(alert(page)).toContainText("The model is asleep.");
  skein.play(() => ({ text: "Awake, and", finish: "length" }));
  await button(page, "Retry").click();
  await expect(bubbles(page)).toHaveText(["Wake up", "Awake, and"]);
  await expect(page.getByText("cut at the model's length limit")).toBeVisible();
});

test("Stop keeps the partial reply, and Resume goes on", async ({ page, skein }) => {
  skein.play(heldAt(gate(), "The first half", ""));
  await startChat(page, "Talk");
  await expect(bubbles(page)).toHaveText(["Talk", "The first half"]);
  await button(page, "Stop").click();
  await expect(page.getByText("stopped before its end")).toBeVisible();
  skein.play(() => "The rest.");
  await button(page, "Resume").click();
  await expect(bubbles(page)).toHaveText(["Talk", "The first half", "The rest."]);
});

test("queued and quiet messages are shown as pending, and can be removed", async ({
  page,
  skein,
}) => {
  const held = gate();
  skein.play(heldAt(held, "Working", "."));
  await startChat(page, "Begin");
  await held.reached;
  skein.play(() => "Next.");
  await choose(page, "Timing", /After this turn/);
  await say(page, "Never mind");
  await say(page, "Then this");
  await expect(page.getByText("Pending · read after this turn")).toHaveCount(2);
  await button(page, "Remove").first().click();
  await expect(bubbles(page)).toHaveText(["Begin", "Working", "Then this"]);
  held.open();
  await expect(bubbles(page)).toHaveText(["Begin", "Working.", "Then this", "Next."]);
  expect(skein.model.requests.at(-1)?.raw).not.toContain("Never mind");

  await expect(button(page, "Stop")).toBeHidden();
  await choose(page, "Timing", /Quietly/);
  await say(page, "For later");
  await expect(page.getByText("Pending · read with the next turn")).toBeVisible();
  await choose(page, "Timing", /Right away/);
  await say(page, "Now");
  await expect(bubbles(page).nth(6)).toHaveText("Next.");
  await expect(page.getByText("Pending ·")).toBeHidden();
});

test("the view follows new text only while the reader is at the bottom", async ({
  page,
  skein,
}) => {
  const [first, second] = [gate(), gate()];
  const lines = (name: string) => `${`${name}\n\n`.repeat(40)}End of ${name}\n\n`;
  skein.play(async function* () {
    yield lines("one");
    await first.pass();
    yield lines("two");
    await second.pass();
    yield lines("three");
  });
  await startChat(page, "Go on and on");
  await expect(page.getByText("End of one")).toBeInViewport();
  await transcript(page).evaluate((frame) => frame.scrollTo(0, 0));
  first.open();
  await expect(page.getByText("End of two")).toBeAttached();
  await expect(button(page, "Jump to latest")).toBeVisible();
  await expect(bubbles(page).first()).toBeInViewport();
  await button(page, "Jump to latest").click();
  second.open();
  await expect(page.getByText("End of three")).toBeInViewport();
});

test("older messages load on scrolling up, without moving the reader", async ({ page, skein }) => {
  skein.play(() => "All read.");
  const { id } = await skein.server.json("/api/sessions", { body: {} });
  for (let line = 1; line <= 130; line++) {
    const body = { text: `Line ${line}`, mode: line < 130 ? "quiet" : "steer" };
    await skein.server.json(`/api/sessions/${id}/messages`, { body });
  }
  await expect.poll(async () => (await skein.server.json(`/api/sessions/${id}`)).busy).toBe(false);
  await page.goto(`/s/${id}`);
  await expect(page.getByText("All read.")).toBeInViewport();
  await expect(bubbles(page)).toHaveCount(100);
  await transcript(page).evaluate((frame) => frame.scrollTo(0, 0));
  await expect(bubbles(page)).toHaveCount(131);
  await expect(page.getByText("Line 32", { exact: true })).toBeInViewport();
});
