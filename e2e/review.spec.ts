import type { Page } from "@playwright/test";
import { expectAccessible } from "./support/accessibility";
import { button, byAgent, delegate, expect, finish, opensWith, test } from "./support/browser";
import { addPerson } from "./support/people";
import { rests } from "./support/waiting";

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
/** Enough for their cards to be folded. */
const VENDORS = ["Contoso", ...Array.from({ length: 12 }, (_, at) => `Vendor ${at + 1}`)];
const schema = { type: "object", properties: { price: { type: "string" }, terms: {} } };

const landing = (page: Page) => page.locator('[aria-current="location"]');
const thread = (page: Page) => page.getByTestId("thread");

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("an odd one leads to its failed call, where two people discuss it and a link shows their thread", async ({
  page,
  browser,
  skein: { server, play },
}) => {
  play(
    byAgent({
      chat: opensWith(delegate(...VENDORS.map((label) => ({ label, schema })))),
      Contoso: ({ called }) =>
        called.length === 0
          ? { calls: [["read_file", { path: "contoso.txt" }]] }
          : finish({ price: "$90 a month", terms: "" }),
      child: () => finish({ price: "$120 a month", terms: "Yearly" }),
    }),
  );
  const bob = await addPerson(server, "member", "Bob Member");
  const { id } = await server.json("/api/sessions", { body: { visibility: "team" } });
  await server.json(`/api/sessions/${id}/messages`, { body: { text: "Compare the vendors." } });
  await rests(server, id);

  await page.goto(`/s/${id}?inspect=tree`);
  const odd = page.getByRole("button", { name: /^Contoso.*only call of read_file failed/ });
  await expect(odd).toContainText("Left “terms” empty, which all 12 siblings filled.");
  await odd.click();
  await expect(landing(page)).toContainText("contoso.txt");

  // What is typed outlasts a reload, and an answer that is lost does not store it twice.
  const pane = page.getByRole("region", { name: "Selected child" });
  await pane.getByRole("button", { name: "Comment on this call" }).press("Enter");
  await expect(thread(page).getByRole("textbox")).toBeFocused();
  await page.keyboard.type("It guessed the price, @bo");
  await page.getByRole("option", { name: /Bob Member/ }).click();
  await page.route("**/comments", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.keyboard.press("Enter");
  await expect(thread(page).getByRole("alert")).toContainText("cannot be reached");
  await page.reload();
  const field = thread(page).getByRole("textbox");
  await expect(field).toHaveValue("It guessed the price, @Bob Member ");
  await field.press("Enter");
  await expect(field).toHaveValue("");
  await expect(thread(page).getByRole("listitem")).toHaveCount(1);
  await expect(page.getByRole("treeitem", { name: /Contoso.*1 open thread/ })).toBeVisible();

  const phone = await bob.open(browser, "/", PHONE);
  await button(phone, "Open sidebar").tap();
  await phone.getByRole("link", { name: /Mentions you/ }).tap();
  await expect(thread(phone)).toBeInViewport();
  await thread(phone).getByRole("textbox").fill("Yes. The file is in vendors/.");
  await button(phone, "Reply").tap();
  await expect(thread(page).getByRole("listitem").last()).toContainText("in vendors/.");
  await expect
    .poll(async () => (await bob.json("/api/sessions")).sessions[0].mentioned)
    .toBe(false);
  await expectAccessible(page);

  await thread(page)
    .getByRole("button", { name: /^Actions/ })
    .first()
    .click();
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await expect(page.getByLabel("Edit the comment")).toBeFocused();
  await page.getByLabel("Edit the comment").fill("The price is a guess.");
  await page.keyboard.press("Enter");
  await expect(thread(phone)).toContainText("The price is a guess.");

  await page.getByRole("tab", { name: /Comments/ }).click();
  await button(page, "Resolve").press("Enter");
  await expect(button(page, "Reopen")).toBeFocused();
  await expect(thread(phone)).toContainText("2 comments · resolved by");
  await phone.goto(`/s/${id}?inspect=comments&show=all`);
  await button(phone, "Reopen").tap();
  await expect(button(page, "Resolve")).toBeVisible();
  await phone.context().close();

  await page.getByRole("button", { name: /^Share/ }).click();
  await page.getByRole("radio", { name: "Full detail" }).check();
  await page.getByRole("checkbox", { name: "Show comments" }).check();
  await button(page, "Create link").click();
  await page.goto(`${await page.getByLabel("Address of the link").inputValue()}?inspect=comments`);
  await page.getByRole("button", { name: /^Contoso Call of read_file/ }).click();
  await pane.getByRole("link", { name: "Copy a link to this call" }).press("Enter");
  await expect(pane.getByText("Copied")).toBeVisible();
  await page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(page).toHaveURL(/\/share\/\w+\/\w+\?message=\d+\./);
  await expect(landing(page)).toContainText("contoso.txt");
  await expect(thread(page)).toContainText("The price is a guess.");
  await expect(thread(page).getByRole("textbox")).toHaveCount(0);

  // The call that started a child is its card, which a folded group shows for a link.
  const { messages } = await server.json(`/api/sessions/${id}/messages`);
  const { seq, parts } = messages.find(({ role }: any) => role === "assistant");
  await page.goto(`/s/${id}?message=${seq}.${parts.at(-1).id}`);
  await expect(landing(page)).toContainText("Vendor 12");
  await expect(landing(page)).toBeInViewport();
});
