import {
  alert,
  bubbles,
  button,
  composer,
  expect,
  heldAt,
  startChat,
  test,
} from "./support/browser";
import { gate } from "./support/model";

test("what is opened while the server is down appears when it is back, and no error outlasts that", async ({
  page,
  skein,
}) => {
  const held = gate();
  skein.play(heldAt(held, "One", " two."));
  await startChat(page, "Count");
  await expect(bubbles(page)).toHaveText(["Count", "One"]);
  await skein.server.kill("SIGKILL");
  await button(page, "Stop").click();
  await expect(alert(page)).toContainText("cannot be reached");
  await button(page, "Inspect").click();
  await page.keyboard.press("Control+k");
  const notice = page.getByText("It will appear when Skein is back.");
  await expect(notice).toBeVisible();
  await expect(bubbles(page)).toHaveText(["Count", "One"]);

  await skein.server.restart();
  await expect(page.getByRole("option", { name: "New chat" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("tab", { name: "Tree" })).toBeVisible();
  await expect(notice).toBeHidden();
  await expect(page.getByText("The connection is back.")).toBeVisible();
  await expect(page.getByText("cannot be reached")).toHaveCount(0);
  held.open();
});

test("a link that is followed during an outage waits for its end", async ({ page }) => {
  await page.goto("/");
  await expect(composer(page)).toBeEnabled();
  await page.route("**/workflows*", (route) => route.abort());
  const failed = page.waitForEvent("requestfailed", (request) => request.method() === "GET");
  await page.getByRole("link", { name: "Workflows" }).click();
  await failed;
  await page.waitForRequest("**/workflows*");
  await expect(composer(page)).toBeVisible();
  await page.unrouteAll();
  await expect(page.getByText("No saved workflows")).toBeVisible();
});

test("keys that follow Ctrl+K go to the palette, even before its script has come", async ({
  page,
}) => {
  await page.goto("/");
  await expect(composer(page)).toBeFocused();
  const held = gate();
  await page.route("**/*.js", (route) => held.pass().then(() => route.continue()));
  await page.keyboard.press("Control+k");
  await page.keyboard.type("dark theme\n");
  await expect(page.getByRole("combobox")).toHaveValue("dark theme");
  held.open();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(composer(page)).toBeFocused();
  await expect(composer(page)).toHaveValue("");
});
