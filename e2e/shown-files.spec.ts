import type { Locator } from "@playwright/test";
import {
  button,
  byAgent,
  card,
  delegate,
  expect,
  finish,
  heldAt,
  say,
  test,
  transcript,
} from "./support/browser";
import { gate } from "./support/model";
import { putFile } from "./support/storage";
import { rests } from "./support/waiting";

const svg = (width: number, more = "") =>
  `<svg width="${width}" height="160"><rect width="100%" height="160" fill="teal"/>${more}</svg>`;
const expectDrawn = (image: Locator, width: number) =>
  expect(image).toHaveJSProperty("naturalWidth", width);

test("a reply shows its files as they were, and a link shows only those that were ticked", async ({
  page,
  browser,
  skein,
}) => {
  const { server } = skein;
  const held = gate();
  const reply =
    "![Net revenue](net revenue.svg)\n\nThe [figures](sandbox:/workspace/q.csv) are in.";
  skein.play(
    byAgent({
      chat: ({ lastUser, last, notices }) => {
        if (last.role === "tool" || notices.includes(lastUser)) return "";
        if (lastUser.endsWith("Show me")) return heldAt(held, reply, " See ![Costs](costs.svg)")();
        return lastUser.endsWith("Delegate") ? delegate("Draw") : "I have no such file.";
      },
      Draw: () => finish("Redrawn: ![Second try](net%20revenue.svg)"),
    }),
  );
  const { id } = await server.json("/api/sessions", { body: { title: "Report" } });
  await putFile(server, id, "net revenue.svg", svg(480, "<script>document.title='ran'</script>"));
  await putFile(server, id, "q.csv", "quarter,net\nQ1,secret 41\n");
  await putFile(server, id, "notes.txt", "Not shown");
  await page.goto(`/s/${id}`);
  await say(page, "Show me");
  const image = transcript(page).getByRole("img", { name: "Net revenue" });
  await expectDrawn(image, 480);
  held.open();
  await expect(transcript(page)).toContainText("Costs (no such file)");
  await expect(transcript(page)).toContainText("I have no such file.");
  await rests(server, id);

  await putFile(server, id, "net revenue.svg", svg(300));
  await putFile(server, id, "q.csv", "changed");
  await say(page, "Delegate");
  await expectDrawn(card(page, "Draw").getByRole("img", { name: "Second try" }), 300);
  await rests(server, id);
  await page.reload();
  await expectDrawn(image, 480);
  const opened = await page.request.get((await image.getAttribute("src"))!);
  expect(opened.headers()).toMatchObject({
    "content-disposition": expect.stringMatching(/^attachment/),
    "content-security-policy": expect.stringMatching(/^sandbox; default-src 'none'/),
  });
  const figures = transcript(page).getByRole("link", { name: "figures" });
  const saved = await page.request.get((await figures.getAttribute("href"))!);
  expect(await saved.text()).toContain("secret 41");

  await button(page, "Share").click();
  const files = page.getByRole("group", { name: "Files to share" });
  await expect(files.locator("label")).toHaveText([/net revenue.svg/, /q.csv/, /notes.txt/]);
  await expect(files.getByRole("checkbox", { checked: true })).toHaveCount(0);
  await files.getByRole("checkbox", { name: "net revenue.svg" }).check();
  await page.getByRole("radio", { name: "Anyone" }).check();
  await button(page, "Create link").click();
  const address = await page.getByLabel("Address of the link").inputValue();

  const visitor = await browser.newPage();
  await visitor.goto(address);
  await expectDrawn(visitor.getByRole("img", { name: "Net revenue" }), 480);
  await expectDrawn(visitor.getByRole("img", { name: "Second try" }), 300);
  await expect(transcript(visitor)).toContainText("figures (not shared)");
  await expect(transcript(visitor)).toContainText("Costs (not shared)");
  await visitor.close();
});
