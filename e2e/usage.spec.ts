import { bubbles, button, card, choose, composer, expect, test } from "./support/browser";

// A server of its own, since its defaults and prices would change other tests.
test.use({ serverEnv: { SKEIN_BUDGET_USD: "5" } });

const MILLION = { inputTokens: 1_000_000, outputTokens: 0 };

test("an admin prices a model for children, and sees what a chat and the team spend", async ({
  page,
  skein,
}) => {
  skein.play(({ model, called }) => {
    if (model === "small")
      return { calls: [["final_output", { summary: "Found." }]], usage: MILLION };
    return called.length > 0
      ? "Noted."
      : { calls: [["delegate", { label: "Survey", task: "Look." }]] };
  });

  await page.goto("/settings");
  await page.getByLabel("Default for children").fill("openai/small");
  await button(page, "Set defaults").click();
  await button(page, "Set the price of openai/small").click();
  await page.getByLabel("Input", { exact: true }).fill("1.5");
  await page.getByLabel("Output").fill("6");
  await button(page, "Set price").click();
  await expect(page.getByRole("list", { name: "Prices" })).toContainText(
    /Price unknown.*Input \$1\.50/,
  );

  await button(page, "Connect a model").click();
  await page.getByLabel("Service").selectOption("Anthropic");
  await expect(page.getByLabel("Protocol")).toHaveValue("anthropic");
  await expect(page.getByLabel("Address")).toHaveValue("https://api.anthropic.com");

  await page.goto("/");
  await choose(page, "Chat settings", /High/);
  await composer(page).fill("Survey the market");
  await composer(page).press("Enter");
  await expect(card(page, "Survey")).toContainText(/openai\/small.*1M tokens\$1\.50/);
  expect(skein.model.requests[0]!.body.reasoning_effort).toBe("high");

  const reply = bubbles(page).filter({ hasText: "Noted." }).first();
  await reply.hover();
  const callCost = reply.locator("+ div").getByRole("paragraph");
  await expect(callCost).toHaveText(/openai\/mock.*110 tokens.*Price unknown/);
  await expect(callCost.locator("..")).toHaveCSS("opacity", "1");

  await button(page, "Usage: $1.50 + unknown").click();
  await expect(page.getByRole("row", { name: /Survey/ })).toContainText("$1.50");
  await expect(page.getByRole("row", { name: /This agent/ })).toContainText("Price unknown");
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: /^Chat settings/ }).click();
  await page.getByLabel("Another model").fill("openai/large");
  await page.getByLabel("Another model").press("Enter");
  await expect(page.getByRole("radio", { name: "openai/large" })).toBeChecked();

  await page.goto("/settings/usage");
  await expect(page.getByRole("list", { name: "Usage by day" })).toContainText("$1.50 + unknown");
  await expect(page.getByRole("row", { name: /openai\/small/ })).toContainText("$1.50");
  await expect(page.getByRole("row", { name: /^Admin/ })).toContainText("$1.50 + unknown");
  await expect(page.getByRole("row", { name: /openai\/small/ })).toContainText("1,000,000");

  await page.goto("/settings/caps");
  await expect(page.getByRole("main")).toContainText("$198.50 left");
  await button(page, "Set the monthly cap").click();
  await page.getByLabel("US dollars").fill("1");
  await button(page, "Save").click();
  await expect(page.getByRole("main")).toContainText("Reached$1.50 of $1");
  await page.goto("/");
  await composer(page).fill("One more thing");
  await composer(page).press("Enter");
  await expect(page.getByRole("main")).toContainText("The team has reached its monthly cap of $1.");
  const chatUrl = page.url();
  await page.getByRole("link", { name: "Raise cap" }).click();
  await button(page, "Set the monthly cap").click();
  await page.getByLabel("US dollars").clear();
  await button(page, "Save").click();
  await expect(page.getByRole("main")).toContainText("CostNo cap");
  await page.goto(chatUrl);
  await expect(card(page, "Survey")).toContainText("Completed");
  await page.goto("/settings/caps");
  await expect(page.getByRole("main")).toContainText("No cap$3.00 so far");
});
