import { expectAccessible } from "./support/accessibility";
import { alert, button, expect, test } from "./support/browser";
import { gate } from "./support/model";

const TOWNS = Array.from({ length: 12 }, (_, at) => `0${at};Town ${at}`);
const SHEET = ["zip;town", ...TOWNS].join("\n");

test("a person runs a task over a sheet, from its upload to a retried row", async ({
  page,
  skein: { server, model, play },
}) => {
  const held = gate();
  let refuses = true;
  play(async ({ userTexts }) => {
    const [, verb, town] = /(\w+) (Town \d+)/.exec(userTexts.join())!;
    if (town === "Town 11") await held.pass();
    if (town === "Town 6" && refuses) return { status: 400 };
    return { calls: [["final_output", { note: `${verb}: ${town}` }]] };
  });
  const task = page.getByRole("textbox", { name: "Task" });
  const name = page.getByLabel("Name of new column 1");
  const inspector = page.getByRole("tabpanel");
  const row = (number) => inspector.locator(`tr[aria-rowindex="${number}"]`);

  await page.goto("/");
  await page.getByRole("link", { name: "Run a task over a sheet" }).click();
  await page
    .getByLabel("Sheet to upload")
    .setInputFiles({ name: "towns.csv", mimeType: "text/csv", buffer: Buffer.from(SHEET) });
  await task.fill("Describe ");
  await button(page, "Insert town").click();
  await expect(page.getByRole("figure")).toContainText("Describe Town 0");
  await name.fill("Town");
  await button(page, "Try 5 rows").click();
  await expect(alert(page)).toContainText('The new column "Town" collides with the column "town"');
  await name.fill("note");
  await page.reload();
  await expect(task).toHaveValue("Describe {{town}}");
  await expectAccessible(page);
  await button(page, "Try 5 rows").dblclick();

  await expect(row(2)).toContainText("00Town 0Describe: Town 0");
  await expect(row(7)).toContainText("Town 5Not started");
  await inspector.getByRole("link", { name: "Edit the task" }).click();
  await task.fill("Praise {{town}}");
  await button(page, "Try 5 rows").click();
  await expect(inspector).toContainText("Judging by 5 rows, the other 7 rows would");
  await expect(inspector.getByLabel("Results to show").getByRole("option")).toHaveCount(3);
  expect(model.requests).toHaveLength(10);

  await inspector.getByRole("button", { name: "Run the other 7 rows" }).click();
  await expect(row(12)).toContainText("Praise: Town 10");
  await expect(row(13)).toContainText("Running");
  held.open();
  await expect(inspector).toContainText("11 of 12 completed, 1 failed");
  await expectAccessible(page);

  await inspector.getByLabel("Search rows").fill("praise 010");
  await expect(row(2)).toContainText("Town 10");
  await inspector.getByLabel("Search rows").clear();
  await expect(row(2)).toContainText("Town 0");
  await inspector.getByLabel("Rows to show").selectOption("failed");
  await expect(row(2)).toContainText("Town 6");
  refuses = false;
  await inspector.getByLabel("Choose row 8").check();
  await button(page, "Open row 8").click();
  await page.goBack();
  await button(page, "Try again").click();
  await expect(task).toHaveValue("Praise {{town}}");
  await button(page, "Cancel").click();
  await button(page, "Retry 1 row").click();
  await button(page, "Clear the filter").click();
  const output = await inspector.getByLabel("Download the output").getAttribute("href");
  await expect
    .poll(async () => (await server.api(output)).text())
    .toContain("06;Town 6;Praise: Town 6;");

  await button(page, "Praise: Town 6").click();
  await expect(page.getByRole("treeitem", { selected: true })).toContainText("Row 8");
});
