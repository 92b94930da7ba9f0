import {
  bubbles,
  button,
  byAgent,
  cards,
  delegate,
  expect,
  finish,
  heldAt,
  opensWith,
  startChat,
  test,
  transcript,
} from "./support/browser";
import { gate } from "./support/model";

test.use({ serverEnv: { SKEIN_MAX_RUNNING: 1, SKEIN_MAX_CHILDREN: 3, SKEIN_BUDGET_CALLS: 10 } });

test("children past the running limit show their place, and one past the total is refused", async ({
  page,
  skein,
}) => {
  const first = gate();
  skein.play(
    byAgent({
      chat: opensWith(delegate("One", "Two", "Three", "Four")),
      One: heldAt(first, "Busy", finish("Done.")),
      child: heldAt(gate(), "Busy", ""),
    }),
  );
  await startChat(page, "Split it");
  await expect(cards(page)).toContainText([
    "Running",
    "Number 1 in the queue",
    "Number 2 in the queue",
  ]);
  await expect(cards(page)).toHaveCount(3);
  await expect(transcript(page)).toContainText(/delegate Four.*3 children/);
  first.open();
  await expect(cards(page)).toContainText(["Completed", "Running", "Number 1 in the queue"]);
  await button(page, "Stop all").click();
  await expect(cards(page)).toContainText(["Completed", "Cancelled", "Cancelled"]);
});

test("a spent budget pauses the chat, says why, and Continue renews it", async ({
  page,
  skein,
}) => {
  skein.play(({ called }) =>
    called.length < 12 ? { calls: [["list_agents", { round: called.length }]] } : "Finished.",
  );
  await startChat(page, "Keep checking");
  await expect(page.getByRole("status").filter({ has: button(page, "Continue") })).toContainText(
    "10 model calls",
  );
  await expect(button(page, "list_agents")).toHaveCount(10);
  await button(page, "Continue").click();
  await expect(bubbles(page).last()).toHaveText("Finished.");
});
