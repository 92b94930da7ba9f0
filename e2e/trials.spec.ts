import { expectAccessible } from "./support/accessibility";
import {
  button,
  byAgent,
  delegate,
  expect,
  finish,
  heldAt,
  opensWith,
  test,
} from "./support/browser";
import { gate, type ScriptedRequest } from "./support/model";
import { rests } from "./support/waiting";

const text = { type: "string" };
const schema = { type: "object", properties: { vendor: text, price: text, terms: text } };
const write = (content: string) => ({
  calls: [["write_file", { path: "price.md", content }] as [string, unknown]],
});

test("a child is tried again with an edited task, compared live, and adopted", async ({
  page,
  skein: { server, play },
}) => {
  const held = gate();
  const result = (price: string, terms: string) => finish({ vendor: "Contoso", price, terms });
  const yearly = heldAt(held, "Converting", result("$1,080 a year", "Billed yearly, in advance"));
  function pricing({ called, userTexts }: ScriptedRequest) {
    const isYearly = userTexts.join().includes("for a year");
    if (called.length === 0) return write(`# Contoso\n${isYearly ? "$1,080" : "$90"}\n`);
    return isYearly ? yearly() : result("$90 a month", "Billed yearly");
  }
  play(byAgent({ chat: opensWith(delegate({ label: "Pricing", schema })), Pricing: pricing }));
  const { id } = await server.json("/api/sessions", { body: {} });
  const chat = `/api/sessions/${id}`;
  await server.json(`${chat}/messages`, { body: { text: "What does Contoso cost?" } });
  await rests(server, id);
  const [child] = (await server.json(`${chat}/children`)).children;
  const file = async () => (await server.api(`${chat}/files/content?path=price.md`)).text();

  await page.goto(`/s/${id}?inspect=tree&child=${child.id}`);
  await button(page, "Try again").press("Enter");
  const dialog = page.getByRole("dialog", { name: "Trials" });
  await expect(dialog).toContainText("act for real");
  await expect(dialog.getByLabel("Task")).toBeFocused();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(" Give the price for a year.");
  // The inspector beneath it changes its frame at this width.
  await page.setViewportSize({ width: 900, height: 720 });
  await page.keyboard.press("Control+Enter");

  const row = (name: string) =>
    dialog.getByRole("row").filter({ has: page.getByRole("rowheader", { name, exact: true }) });
  await expect(row("Files")).toContainText(/price\.md\+1−1/);
  await expect(dialog.getByRole("button", { name: "Stop Trial 1" })).toBeVisible();
  held.open();
  await expect(row("price")).toContainText(/\$90 a month.*Differs: \$1,080 a year/);
  await expect(row("terms").locator("ins")).toHaveText(", in advance");
  await expect(row("vendor")).not.toContainText("Differs");
  expect(await file()).toContain("$90");
  await row("Files").getByRole("button").click();
  await expectAccessible(page);

  await dialog.getByRole("link", { name: "Trial 1" }).click();
  await expect(page.getByText("It reaches no parent")).toBeVisible();
  await page.setViewportSize({ width: 390, height: 844 });
  await page.getByRole("link", { name: "Compare" }).click();
  await dialog.getByRole("button", { name: "Adopt Trial 1" }).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Adopt" }).click();
  await expect(dialog).toContainText("Adopted");
  await page.keyboard.press("Escape");
  await expect(page.getByText(/Adopted by/)).toBeVisible();
  await rests(server, id);
  expect(await file()).toContain("$1,080");
  await page.goto(`/s/${id}`);
  await expect(page.getByText("Reports read: 2.")).toBeVisible();
});
