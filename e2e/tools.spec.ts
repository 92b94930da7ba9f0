import { alert, bubbles, button, expect, startChat, test } from "./support/browser";
import { startSite, startEverything } from "./support/web";

const KEY = "secret-0123456789";

test("an admin tests and saves a search endpoint, which an agent then uses", async ({
  page,
  skein,
}) => {
  const brave = await startSite(({ headers }, response) => {
    const results = [{ title: "Tide tables", url: "https://example.com/tides" }];
    response.statusCode = headers["x-subscription-token"] === KEY ? 200 : 401;
    response.end(JSON.stringify({ web: { results } }));
  });
  await page.goto("/settings/tools");
  await expect(page.getByText("Web search is not offered")).toBeVisible();
  await button(page, "Set a search endpoint").click();
  await page.getByRole("radio", { name: "Brave" }).check();
  await page.getByLabel("Address").fill(brave.url);
  await expect(page.getByLabel("Address")).toHaveValue(brave.url);
  await page.getByLabel("API key").fill("wrong");
  await button(page, "Test").click();
  await expect(alert(page)).toContainText("Check the key");
  await page.getByLabel("API key").fill(KEY);
  await button(page, "Test").click();
  await expect(page.getByText("found “Tide tables”")).toBeVisible();
  await button(page, "Save").click();
  await expect(page.getByRole("list", { name: "Search endpoint" })).toContainText("Key stored");
  expect(JSON.stringify(await skein.server.json("/api/tools"))).not.toContain(KEY);

  skein.play(
    ({ toolAnswers }) => toolAnswers[0] ?? { calls: [["web_search", { query: "tides" }]] },
  );
  await startChat(page, "Search.");
  await expect(bubbles(page).last()).toContainText("Tide tables");

  await page.goto("/settings/tools");
  await button(page, "Remove the search endpoint").click();
  await button(page, "Remove").click();
  await expect(page.getByText("Web search is not offered")).toBeVisible();
  brave.close();
});

test("an admin adds an MCP server, and sees its tools and how it is doing", async ({
  page,
  skein,
}) => {
  const everything = await startEverything();
  await page.goto("/settings/tools");
  await button(page, "Add a server").click();
  await page.getByLabel("Name", { exact: true }).fill("not a name");
  await page.getByLabel("Address").fill(everything.url);
  await button(page, "Add a header").click();
  await page.getByLabel("Value of header 1").fill(`Bearer ${KEY}`);
  await button(page, "Test").click();
  await expect(alert(page)).toContainText("name must be letters and digits");
  await page.getByLabel("Name", { exact: true }).fill("demo");
  await button(page, "Test").click();
  await expect(page.getByRole("list", { name: "Tools" })).toContainText("mcp__demo__echo");
  await button(page, "Save").click();
  const servers = page.getByRole("list", { name: "MCP servers" });
  await expect(servers).toContainText("Ready");

  await button(page, "Edit demo").click();
  await expect(page.getByText("Stored and kept: Authorization")).toBeVisible();
  await button(page, "Save").click();
  await expect(page.getByRole("form")).toBeHidden();
  await expect(servers).toContainText(/Ready.*Authorization stored/);
  expect(JSON.stringify(await skein.server.json("/api/tools"))).not.toContain(KEY);

  await everything.kill("SIGKILL");
  await button(page, "Check demo").click();
  await expect(servers).toContainText(/Failed.*could not be reached/);
  await button(page, "Remove demo").click();
  await button(page, "Remove").click();
  await expect(page.getByText("No servers yet.")).toBeVisible();
});
