import * as fs from "node:fs";
import { button, expect, test, transcript } from "./support/browser";
import { obedient, shell, workingChat, write, writePng } from "./support/working-chat";

test.beforeEach(({ skein }) => skein.play(obedient));

test("the Files panel follows the workspace, previews, and downloads", async ({ page, skein }) => {
  const chat = await workingChat(skein.server);
  const panel = page.getByRole("dialog", { name: "Files" });
  const open = (name: string) => panel.getByRole("button", { name }).click();
  await page.goto(`/s/${chat.id}`);
  await button(page, "Files").click();
  await expect(panel).toContainText("No files");

  const html = "<script>document.title = 'ran'</script>";
  await chat.run(
    write("out/report.md", "# Findings\n![far](/beacon.png) ![near](chart.png)"),
    write("out/data.csv", '\uFEFFname,note\r\n\r\nqueue,"fast, small"\r\n'),
    write("out/page.html", html),
    writePng("out/chart.png"),
  );
  await open("out");
  await open("data.csv");
  await expect(panel.getByRole("columnheader")).toHaveText(["Row", "name", "note"]);
  await expect(panel.getByRole("cell")).toHaveText(["", "", "queue", "fast, small"]);
  await open("out");
  await open("page.html");
  await panel.getByRole("tab", { name: "Source" }).click();
  await expect(panel.locator("pre")).toHaveText(html);
  await open("out");
  await open("chart.png");
  await expect(panel.getByRole("img", { name: "chart.png" })).toHaveJSProperty("naturalWidth", 1);
  await open("out");
  await open("report.md");
  await expect(panel.getByRole("heading", { name: "Findings" })).toBeVisible();
  await expect(panel.locator("img")).toHaveJSProperty("naturalWidth", 1);

  await chat.run(write("out/report.md", "# Revised"));
  await expect(panel.getByRole("heading", { name: "Revised" })).toBeVisible();
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    panel.getByRole("link", { name: "Download" }).click(),
  ]);
  expect(saved.suggestedFilename()).toBe("report.md");
  expect(fs.readFileSync(await saved.path(), "utf8")).toBe("# Revised");

  await chat.run(shell("rm out/report.md"));
  await expect(panel).toContainText("This file is gone");
  await page.keyboard.press("Escape");
  await expect(button(page, "Files")).toBeFocused();
});

test("an edit shows as a diff that leads to its file, and a long answer opens whole", async ({
  page,
  skein,
}) => {
  const chat = await workingChat(skein.server);
  await chat.run(
    write("a.txt", "one\ntwo\n"),
    ["edit_file", { path: "a.txt", old_text: "two", new_text: "<b>2</b>" }],
    shell("seq 20000"),
  );
  await page.goto(`/s/${chat.id}`);
  await expect(button(page, "Created a.txt +2")).toBeVisible();
  await expect(transcript(page).getByRole("deletion")).toHaveText("two");
  await expect(transcript(page).getByRole("insertion")).toHaveText("<b>2</b>");
  await button(page, "Open the file").click();
  await expect(page.getByRole("region", { name: "a.txt" })).toHaveText("one <b>2</b>");
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: /^shell/ }).click();
  await button(page, "Open all 108,893 characters").click();
  await expect(page.getByRole("dialog").locator("pre").last()).toHaveText(/19999\n20000$/);
});

test("a visitor finds the files that the link's creator ticked, and no others", async ({
  page,
  browser,
  skein,
}) => {
  const chat = await workingChat(skein.server);
  await chat.run(write("out/report.md", "# Findings"), write("notes.txt", "private"));
  await page.goto(`/s/${chat.id}`);
  await button(page, "Share").click();
  await button(page, "out").click();
  await page.getByRole("checkbox", { name: "report.md" }).check();
  await page.getByRole("radio", { name: "Anyone" }).check();
  await button(page, "Create link").click();

  const visitor = await browser.newPage();
  await visitor.goto(await page.getByLabel("Address of the link").inputValue());
  await button(visitor, "Files").click();
  const panel = visitor.getByRole("dialog", { name: "Files" });
  await expect(panel.getByRole("region").getByRole("listitem")).toHaveText([/^out\/report\.md/]);
  await panel.getByRole("button", { name: "report.md" }).click();
  await expect(panel.getByRole("heading", { name: "Findings" })).toBeVisible();
  await visitor.close();
});
