import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  alert,
  bubbles,
  button,
  card,
  composer,
  expect,
  finish,
  startChat,
  test,
} from "./support/browser";
import { skein as command, startProcess, tempFolder } from "./support/process";

const LEAD = `title: Trip lead
description: Plans a trip.
instructions: Plan for {{ city }}.
parameters:
  - { key: city, input_type: string, requirement: required, description: Where to go }
activities: ["message: Pick a start.", "Find hotels in {{ city }}"]
sub_recipes: [{ name: weather, path: subs/weather.yaml }]
`;
const WEATHER = `title: Weather
description: Looks at the sky.
prompt: Forecast {{ days }} days.
parameters:
  - { key: days, input_type: number, requirement: optional, default: 3, description: How far }
extensions: [{ type: builtin, name: memory }]
`;
const file = (name: string, text: string) => ({
  name,
  mimeType: "text/yaml",
  buffer: Buffer.from(text),
});

test("recipes are imported, edited, exported, started and deleted", async ({ page, skein }) => {
  skein.play(({ system, lastUser }) => `${system.match(/Plan for \w+/)?.[0]} / ${lastUser}`);
  await page.goto("/recipes");
  await expect(page.getByText("No recipes yet")).toBeVisible();
  const picker = page.getByLabel("Recipe files");
  await picker.setInputFiles([file("bad.yaml", "description: x"), file("lead.yaml", LEAD)]);
  await expect(alert(page)).toContainText("bad.yaml was not imported. title: is required");
  await expect(page.getByText("subs/weather.yaml is missing")).toBeVisible();
  await expect(button(page, "Start Trip lead")).toBeDisabled();

  const dataTransfer = await page.evaluateHandle((text) => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([text], "weather.yaml"));
    return dropped;
  }, WEATHER);
  const list = page.getByRole("list", { name: "Recipes", exact: true });
  for (const type of ["dragover", "drop"]) await list.dispatchEvent(type, { dataTransfer });
  await expect(page.getByText('"memory" is not available here')).toBeVisible();
  await button(page, "Add Code review").click();
  await expect(list).toContainText("@code-review");

  await button(page, "Edit Trip lead").click();
  const source = page.getByLabel("Recipe source");
  await source.fill(LEAD.replace("for {{ city", "for {{ town"));
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(
    'instructions: "town" is undefined',
  );
  const edited = LEAD.replace("a trip", "a journey");
  await source.fill(edited);
  await button(page, "Save").click();
  await expect(list).toContainText("Plans a journey.");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export Trip lead" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toBe(edited);

  await button(page, "Start Trip lead").click();
  await page.getByLabel("city").fill("Oslo");
  await button(page, "Start chat").click();
  await expect(page.getByText("Pick a start.")).toBeVisible();
  await button(page, "Find hotels in Oslo").click();
  await expect(bubbles(page).last()).toContainText("Plan for Oslo / Find hotels in Oslo");

  const chatUrl = page.url();
  await page.getByRole("link", { name: "Recipes" }).click();
  await button(page, "Delete Trip lead").click();
  await button(page, "Delete").click();
  await expect(list).not.toContainText("Trip lead");
  await page.goto(chatUrl);
  await button(page, "Recipe").click();
  await expect(page.getByRole("dialog")).toContainText("Plan for {{ city }}.");
  expect((await skein.server.json("/api/audit")).entries[0]).toMatchObject({
    action: "recipe.deleted",
    target: "trip-lead",
  });
});

test("a mention starts a recipe as a child, and closing its form gives the text back", async ({
  page,
  skein,
}) => {
  await skein.server.json("/api/recipes?name=f.yaml", {
    body: Buffer.from(WEATHER.replace("Weather", "Forecaster")),
  });
  skein.play(({ firstUser }) =>
    firstUser.startsWith("Forecast") ? finish(firstUser.slice(0, 27)) : "Noted.",
  );
  await startChat(page, "Hello");
  await composer(page).fill("@fore");
  await page.getByRole("option", { name: /forecaster/ }).click();
  await composer(page).pressSequentially("In Bergen");
  await composer(page).press("Enter");
  await button(page, "Close").click();
  await expect(composer(page)).toHaveValue("@forecaster In Bergen");
  await composer(page).press("Enter");
  await page.getByLabel("days").fill("5");
  await button(page, "Start child").click();
  await expect(card(page, "Forecaster")).toContainText(/Forecast 5 days.\s*In Bergen/);
});

test("a recipe's name as a new chat's first message runs it, and names the chat", async ({
  page,
  skein,
}) => {
  const greeter = "title: Greeter\ndescription: Greets.\nprompt: Greet.";
  await skein.server.json("/api/recipes?name=g.yaml", { body: Buffer.from(greeter) });
  skein.play(({ firstUser }) =>
    firstUser.startsWith("Greet.") ? finish(firstUser.slice(0, 14)) : "Noted.",
  );
  await page.goto("/");
  await composer(page).fill("@greeter Warmly");
  await expect(page.getByText("This starts the recipe “Greeter”")).toBeVisible();
  await expect(page.getByText("mentions nobody")).toHaveCount(0);
  await composer(page).press("Enter");
  await expect(card(page, "Greeter")).toContainText(/Greet.\s*Warmly/);
  // It may open with a count of the chats that other tests left unread.
  await expect(page).toHaveTitle(/Greeter · Skein$/);
});

for (const way of ["by itself", "through a server"]) {
  test(
    `skein run --recipe ${way} finds its sub-recipes and prints its result`,
    { tag: "@process" },
    async ({ skein }) => {
      const folder = tempFolder();
      mkdirSync(join(folder, "subs"));
      writeFileSync(join(folder, "subs/weather.yaml"), WEATHER.replace("Forecast", "Beside it"));
      writeFileSync(join(folder, "city.txt"), "Oslo");
      const asks =
        "prompt: Go to {{ city }}.\nresponse: { json_schema: { type: object, required: [plan] } }";
      writeFileSync(join(folder, "lead.yaml"), LEAD.replace("type: string", "type: file") + asks);
      skein.play(({ firstUser, called, notices }) => {
        if (firstUser.startsWith("Beside it")) return finish("Sunny");
        if (called.length === 0) return { calls: [["delegate", { recipe: "weather" }]] };
        return notices[0]?.includes("Sunny") ? finish({ plan: firstUser }) : "";
      });
      const env =
        way === "by itself"
          ? { ...skein.model.env, SKEIN_DATA: tempFolder() }
          : { SKEIN_DATA: skein.server.dataDir };
      const run = (...args: string[]) =>
        startProcess(command("run", "--recipe", join(folder, "lead.yaml"), ...args), { env }).ended;

      const asJson = way === "by itself" ? [] : ["--json"];
      const { code, stdout, stderr } = await run(
        "--param",
        `city=${join(folder, "city.txt")}`,
        ...asJson,
      );
      expect(code, stderr).toBe(0);
      const result = { plan: "Go to Oslo." };
      expect(JSON.parse(stdout)).toMatchObject(
        way === "by itself" ? result : { result, children: [{ label: "Weather" }] },
      );
      expect(stderr).toContain('weather.yaml: extensions.0: "memory" is not available');
      expect(await run()).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("parameters.city: is required"),
      });
    },
  );
}
