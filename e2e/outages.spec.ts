import {
  button,
  byAgent,
  card,
  delegate,
  expect,
  finish,
  opensWith,
  startChat,
  test,
} from "./support/browser";
import type { HttpReply } from "./support/model";

test("held children show the cause and the next try, and Resume continues a pause", async ({
  page,
  skein,
}) => {
  let failure: HttpReply | undefined = { status: 503, body: "Out to lunch" };
  const script = byAgent({
    chat: opensWith(delegate("North", "South")),
    child: () => finish("Done."),
  });
  skein.play((request) => (request.lastUser === "Survey" ? undefined : failure) ?? script(request));
  const id = await startChat(page, "Survey");
  const held = /Next try at \d.*Out to lunch/;
  const banner = page.getByRole("status").filter({ hasText: "The model is not answering" });
  await expect(card(page, "North")).toContainText("Waiting for the model");
  await expect(card(page, "North")).toContainText(held);
  await expect(banner).toContainText(held);

  await page.goto(`/s/${id}?inspect=timeline`);
  const row = page.getByRole("grid", { name: "Timeline" }).getByRole("row", { name: "South" });
  await expect(
    row.getByRole("gridcell", { name: /^Model down.*next try at.*lunch/ }),
  ).toBeAttached();

  failure = { status: 402, body: "Pay first" };
  const pause = page.getByRole("status").filter({ has: button(page, "Resume") });
  await expect(pause).toContainText("no credit");
  await expect(banner).toBeHidden();
  failure = undefined;
  await button(page, "Resume").click();
  await expect(card(page, "North")).toContainText("Completed");
  await expect(card(page, "South")).toContainText("Completed");
});
