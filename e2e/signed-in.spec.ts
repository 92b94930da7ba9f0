import type { Page } from "@playwright/test";
import { bubbles, button, composer, expect, say, setVisibility, test } from "./support/browser";
import { addPerson, type TestPerson } from "./support/people";

const SECRET = "Zanzibar";

const signedOut = (page: Page) => page.getByRole("heading", { name: "You are signed out" });

async function secretChat(owner: TestPerson, access: object = {}) {
  const { id } = await owner.json("/api/sessions", { body: { title: SECRET, ...access } });
  await owner.json(`/api/sessions/${id}/messages`, { body: { text: SECRET, mode: "quiet" } });
  return id as string;
}

/** A shown tab, a hidden tab and a search, each with the secret on it. */
async function tabsOn(shown: Page, id: string) {
  const [hidden, search] = [await shown.context().newPage(), await shown.context().newPage()];
  for (const tab of [shown, hidden]) {
    await tab.goto(`/s/${id}`);
    await expect(bubbles(tab)).toHaveText([SECRET]);
  }
  await setVisibility(hidden, "hidden");
  await search.goto(`/search?q=${SECRET}`);
  await expect(search.getByRole("main")).toContainText(SECRET);
  return [shown, hidden, search];
}

async function expectCleared(tabs: Page[]) {
  for (const tab of tabs) {
    await expect(tab.getByRole("link", { name: SECRET })).toHaveCount(0);
    await expect(bubbles(tab)).toHaveCount(0);
    if (tab.url().includes("/s/")) await expect(tab).not.toHaveTitle(new RegExp(SECRET));
  }
}

test("losing access to a chat, and then being removed, clears every tab", async ({
  browser,
  skein: { server },
}) => {
  const [owner, member] = [await addPerson(server), await addPerson(server)];
  const id = await secretChat(owner, { memberIds: [member.id] });
  const page = await member.open(browser);
  const tabs = await tabsOn(page, id);
  await owner.json(`/api/sessions/${id}`, { method: "PATCH", body: { memberIds: [] } });
  await expectCleared(tabs);

  const own = await secretChat(member);
  for (const tab of tabs.slice(0, 2)) {
    await tab.goto(`/s/${own}`);
    await expect(bubbles(tab)).toHaveText([SECRET]);
  }
  await setVisibility(tabs[1]!, "hidden");
  await server.api(`/api/people/${member.id}`, { method: "DELETE" });
  for (const tab of tabs) await expect(signedOut(tab)).toBeVisible();
  await expectCleared(tabs);
  await page.context().close();
});

test("what a removed person wrote is erased, in an open tab or at the next visit, and nobody else's is", async ({
  browser,
  skein: { server },
}) => {
  const [away, removed] = [await addPerson(server), await addPerson(server)];
  const page = await removed.open(browser, `/s/${await secretChat(removed)}`);
  const stored = () => page.evaluate(() => Object.values(localStorage).join());
  await page.route("**/messages", (route) => route.abort());
  await say(page, "Unsent");
  await composer(page).fill("Drafted");
  expect(await stored()).toMatch(/Unsent.*Drafted|Drafted.*Unsent/);
  await page.evaluate((id) => localStorage.setItem(`skein-draft/${id}/new`, "Kept"), away.id);

  await server.api(`/api/people/${removed.id}`, { method: "DELETE" });
  await expect.poll(stored).toBe("Kept");
  await server.api(`/api/people/${away.id}`, { method: "DELETE" });
  await page.goto("/");
  await expect.poll(stored).toBe("");
  await page.context().close();
});

test("signing out asks about unsent messages and clears the other tabs, which follow the next person", async ({
  browser,
  skein: { server },
}) => {
  const [first, next] = [await addPerson(server), await addPerson(server, "member", "Next")];
  const page = await first.open(browser);
  const [, ...others] = await tabsOn(page, await secretChat(first));
  await page.context().route("**/messages", (route) => route.abort());
  await say(page, "Unsent");
  await page.getByRole("button", { name: /^Account/ }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByRole("alertdialog")).toContainText("unsent messages");
  await button(page, "Sign out").click();
  await page.waitForURL("/sign-in");
  for (const tab of others) await expect(signedOut(tab)).toBeVisible();
  await expectCleared(others);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("Unsent");

  await page.getByLabel("Email").fill(next.email);
  await page.getByLabel("Password").fill(next.password);
  await button(page, "Sign in").click();
  for (const tab of others) await expect(button(tab, "Account: Next")).toBeVisible();
  await page.context().close();
});

test("a message from a tab whose cookie has become another's waits for its writer", async ({
  browser,
  skein: { server },
}) => {
  const writer = await addPerson(server, "member", "Writer");
  const other = await addPerson(server, "member", "Other");
  const id = await secretChat(writer, { visibility: "team" });
  const page = await writer.open(browser, `/s/${id}`);
  const become = ({ cookie }: TestPerson) => {
    const [name, value] = cookie.split("=") as [string, string];
    return page.context().addCookies([{ name, value, url: server.url }]);
  };
  const authors = async () =>
    (await writer.json(`/api/sessions/${id}/messages`)).messages
      .filter(({ text }) => text === "Mine")
      .map(({ author }) => author.name);
  await expect(bubbles(page)).toHaveText([SECRET]);
  await page.route(
    "**/messages",
    async (route) => {
      await become(other);
      const response = await route.fetch({
        headers: { ...route.request().headers(), cookie: other.cookie },
      });
      expect(await response.json()).toMatchObject({ detail: "You are signed out. Sign in again." });
      await route.fulfill({ response });
    },
    { times: 1 },
  );
  await say(page, "Mine");
  await expect(button(page, "Account: Other")).toBeVisible();
  await expect(bubbles(page)).toHaveText([SECRET]);
  expect(await authors()).toEqual([]);

  await become(writer);
  await page.reload();
  await expect.poll(authors).toEqual(["Writer"]);
  await page.context().close();
});

test("an invitation says whose sign-in it would replace", async ({ page, skein }) => {
  const { url } = await skein.server.json("/api/invites", { body: { role: "member" } });
  await page.goto(url);
  await expect(page.getByText("You are signed in as Admin.")).toBeVisible();
  await page.getByRole("link", { name: "Stay signed in" }).click();
  await expect(button(page, "Account: Admin")).toBeVisible();
});
