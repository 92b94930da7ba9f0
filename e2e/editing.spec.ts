import type { Page } from "@playwright/test";
import { alert, button, expect, test } from "./support/browser";
import { addPerson } from "./support/people";

// The browser can choose the default model only if the environment does not.
test.use({ serverEnv: { SKEIN_MODEL: "" } });

const recipe = (title: string, text: string) =>
  `title: ${title}\ndescription: ${text}\nprompt: Go.\n`;
const list = (page: Page, name: string) => page.getByRole("list", { name, exact: true });

test("a new recipe or an import replaces one of the same title only when asked to", async ({
  page,
}) => {
  const importFile = (text: string) =>
    page.getByLabel("Recipe files").setInputFiles({
      name: "notes.yaml",
      mimeType: "text/yaml",
      buffer: Buffer.from(recipe("Notes", text)),
    });
  await page.goto("/recipes");
  await expect(button(page, "Add Code review")).toBeVisible();
  await importFile("Imported.");
  await expect(list(page, "Recipes")).toContainText("Imported.");

  await button(page, "New").click();
  await page.getByLabel("Recipe source").fill(recipe("Notes", "Typed."));
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toContainText("You already have a recipe called “Notes”");
  await button(page, "Save anyway").click();
  await expect(list(page, "Recipes")).toContainText("Typed.");

  await importFile("Imported again.");
  await expect(alert(page)).toContainText("notes.yaml was not imported");
  await expect(list(page, "Recipes")).toContainText("Typed.");
  await button(page, "Save anyway").click();
  await expect(list(page, "Recipes")).toContainText("Imported again.");
  await expect(alert(page)).toHaveCount(0);
});

test("a recipe's unsaved text survives a reload, someone else's edit and its deletion", async ({
  page,
  skein: { server },
}) => {
  const file = (text: string) => Buffer.from(recipe("Minutes", text));
  const { id, version } = await server.json("/api/recipes", { body: file("First.") });
  const path = `/api/recipes/${id}`;
  const source = page.getByLabel("Recipe source");
  await page.goto("/recipes");
  await button(page, "Edit Minutes").click();
  await source.fill(recipe("Minutes", "Mine."));
  await server.json(path, { method: "PUT", body: file("Theirs.") });

  await page.reload();
  await button(page, "Continue editing").click();
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toContainText("Someone else has changed this recipe");
  await page.getByText("What was saved in the meantime").click();
  await expect(page.getByRole("dialog").getByRole("figure")).toContainText("Theirs.");
  await expect(source).toHaveValue(/Mine\./);
  expect((await server.api(`${path}?version=${version}`, { method: "DELETE" })).status).toBe(409);

  await server.api(path, { method: "DELETE" });
  await button(page, "Save anyway").click();
  await expect(page.getByText("Saving adds it again")).toBeVisible();
  await button(page, "Save").click();
  await expect(list(page, "Recipes")).toContainText("Mine.");
  await expect(button(page, "Continue editing")).toHaveCount(0);
});

test("the default model is the one shown, and no form undoes a change that it has not shown", async ({
  page,
  skein: { server, model },
}) => {
  const connect = (name: string, id: string) =>
    server.json(`/api/models/${name}`, {
      method: "PUT",
      body: { baseUrl: model.baseUrl, model: id },
    });
  const badged = list(page, "Connections").getByRole("listitem").filter({ hasText: "Default" });
  await connect("one", "small");
  await connect("two", "large");
  await page.goto("/settings");
  await expect(badged).toContainText("one/small");
  await button(page, "Set defaults").click();
  await expect(page.getByText("The defaults are set.")).toBeVisible();

  await button(page, "Edit one").click();
  await page.getByLabel("Model", { exact: true }).fill("mine");
  await connect("one", "theirs");
  await button(page, "Save").click();
  await expect(alert(page)).toContainText("Someone else has changed this connection");
  await expect(list(page, "Connections")).toContainText("one/theirs");
  await button(page, "Save anyway").click();
  await expect(list(page, "Connections")).toContainText("one/mine");
  await expect(page.getByLabel("Default for chats")).toHaveValue("one/small");
  await expect(badged).toHaveCount(0);

  await page.getByLabel("Default for children").fill("one/tiny");
  await server.json("/api/models", { method: "PATCH", body: { defaultModel: "two/large" } });
  await button(page, "Set defaults").click();
  await expect(badged).toContainText("two/large");
  await expect(alert(page)).toContainText("Someone else has changed");
  await expect(page.getByLabel("Default for children")).toHaveValue("one/tiny");
});

test("a context that is given to a priced model leaves its price", async ({
  page,
  skein: { server, model },
}) => {
  const body = { baseUrl: model.baseUrl, model: "large" };
  await server.json("/api/models/two", { method: "PUT", body });
  const price = { input: 3, output: 9 };
  await server.json("/api/prices", { method: "PUT", body: { model: "two/large", price } });
  await page.goto("/settings");
  await button(page, "Price another model").click();
  await page.getByLabel("Model to price").fill("two/large");
  await page.getByLabel("Context, in tokens").fill("8000");
  await button(page, "Set price").click();
  await expect(list(page, "Prices")).toContainText("Input $3.00 · Output $9.00 · Context 8");
});

test("a tab that has missed a change neither lets a removed person back in nor undoes a rename", async ({
  page,
  skein: { server },
}) => {
  const removed = await addPerson(server, "member", "Ada");
  await addPerson(server, "member", "Bo");
  const body = { title: "Plan", memberIds: [removed.id] };
  const { id } = await server.json("/api/sessions", { body });
  const path = `/api/sessions/${id}`;
  await page.goto(`/s/${id}`);

  await button(page, "People: 2 people").click();
  // The other change lands after the page has made its request, so no stream can have told it.
  await page.route(
    `**${path}`,
    async (route) => {
      await server.json(path, { method: "PATCH", body: { memberIds: [] } });
      await route.continue();
    },
    { times: 1 },
  );
  await page.getByRole("checkbox", { name: "Bo" }).click();
  await expect(page.getByText("Who can see this chat has changed")).toBeVisible();
  await expect(page.getByRole("checkbox", { name: "Ada" })).not.toBeChecked();
  expect((await removed.api(path)).status).toBe(404);
  await page.getByRole("checkbox", { name: "Bo" }).check();
  await expect.poll(async () => (await server.json(path)).memberIds).toHaveLength(1);
  await page.keyboard.press("Escape");

  await button(page, "Options for Plan").click();
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await page.getByLabel("Chat title").fill("Mine");
  await server.json(path, { method: "PATCH", body: { title: "Theirs" } });
  await page.keyboard.press("Enter");
  await expect(page.getByText("renamed to “Theirs” in the meantime")).toBeVisible();
  await button(page, "Rename anyway").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Mine");
});
