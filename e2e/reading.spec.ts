import {
  bubbles,
  button,
  byAgent,
  delegate,
  expect,
  finish,
  receipts,
  startChat,
  test,
  transcript,
} from "./support/browser";
import { gate } from "./support/model";

test("an empty reply says so, and Retry gets an answer", async ({ page, skein }) => {
  skein.play(({ lastUser }) => (lastUser === "Hello?" ? "" : "Hello there."));
  await startChat(page, "Hello?");
  await expect(transcript(page)).toContainText("The model's reply was empty.");
  await button(page, "Retry").click();
  await expect(bubbles(page).last()).toContainText("Hello there.");
  await expect(button(page, "Retry")).toBeHidden();
});

test("receipts say which results wait for a later pass, and which one was shortened", async ({
  page,
  skein,
}) => {
  const [allEnded, firstPass] = [gate(), gate()];
  const report = finish("A finding. ".repeat(600));
  skein.play(
    byAgent({
      async chat({ messages, tools, called, lastUser }) {
        if (JSON.stringify(messages.slice(1)).length > 20_000)
          return { status: 400, body: { error: { code: "context_length_exceeded" } } };
        if (tools.length === 0) return "Three reports have come.";
        if (lastUser.includes("the last pass:")) return "All four agree.";
        if (lastUser.includes("Still to come")) await firstPass.pass();
        else if (called.length > 0) await allEnded.pass();
        else return delegate("North", "South", "East", "Huge");
        return "";
      },
      North: () => allEnded.reached.then(() => report),
      South: () => allEnded.reached.then(() => report),
      East: () => allEnded.reached.then(() => report),
      Huge: () => allEnded.reached.then(() => finish("A finding. ".repeat(3_000))),
    }),
  );
  await startChat(page, "Survey the regions");
  await expect(receipts(page)).toHaveCount(4);
  allEnded.open();

  await firstPass.reached;
  await expect(page.getByTestId("compaction").last()).toContainText("1 message now, 3 left");
  await expect(receipts(page).filter({ hasText: "waiting for the agent" })).toHaveCount(3);
  firstPass.open();

  await expect(bubbles(page).last()).toContainText("All four agree.");
  await expect(receipts(page).filter({ hasText: "delivered" })).toHaveCount(4);
  const shortened = receipts(page).filter({ hasText: "shortened to fit" });
  await expect(shortened).toHaveText([/Huge finished/]);
  await shortened.getByRole("button").click();
  await expect(shortened.getByRole("definition").last()).toContainText("shortened");
});
