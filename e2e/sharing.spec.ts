import type { Browser, BrowserContext, Page } from "@playwright/test";
import {
  bubbles,
  button,
  byAgent,
  card,
  composer,
  delegate,
  expect,
  finish,
  heldAt,
  oneSurvey,
  opensWith,
  receipts,
  say,
  startChat,
  test,
} from "./support/browser";
import { gate } from "./support/model";
import { addPerson } from "./support/people";
import { policyViolationsIn } from "./support/policy";
import type { TestServer } from "./support/server";
import { putFile } from "./support/storage";
import { rests } from "./support/waiting";
import { startSite } from "./support/web";

const others: { context: BrowserContext; faults: () => unknown[] }[] = [];

/** A page in another browser, which is signed out unless it is given. */
async function otherPage(browser: Browser, given?: BrowserContext) {
  const context = given ?? (await browser.newContext());
  const violations = await policyViolationsIn(context);
  const errors: Error[] = [];
  context.on("weberror", (error) => errors.push(error.error()));
  others.push({ context, faults: () => [...violations, ...errors] });
  return context.newPage();
}

test.afterEach(async () => {
  for (const { context, faults } of others.splice(0)) {
    await context.close();
    expect(faults()).toEqual([]);
  }
});

const dialog = (page: Page) => page.getByRole("dialog", { name: /^Share/ });
const share = (server: TestServer, id: string, terms: object = {}) =>
  server.json(`/api/sessions/${id}/shares`, { body: { audience: "public", ...terms } });

async function createLink(page: Page, ...choices: string[]) {
  const addresses = dialog(page).getByLabel("Address of the link");
  for (const name of choices) await dialog(page).getByRole("radio", { name }).check();
  const before = await addresses.count();
  await button(page, "Create link").click();
  await expect(addresses).toHaveCount(before + 1);
  return addresses.first().inputValue();
}

test("an owner, a teammate and a signed-out visitor watch one chat at once, until its link is revoked", async ({
  page,
  browser,
  skein,
}) => {
  test.slow();
  const held = gate();
  skein.play(oneSurvey(held));
  const member = await addPerson(skein.server);
  const [teammate, visitor] = [
    await otherPage(browser, await member.context(browser)),
    await otherPage(browser),
  ];
  await startChat(page, "Survey the market");
  await expect(card(page, "Survey")).toContainText("Looking");

  await button(page, "Share").click();
  await expect(dialog(page)).toContainText("works on this machine only");
  const preview = dialog(page).frameLocator("iframe");
  await expect(preview.getByTestId("child-card")).toContainText("Looking");
  const teamUrl = await createLink(page);
  const frozenUrl = await createLink(page, "Anyone", "Frozen");
  const publicUrl = await createLink(page, "Live");

  await visitor.goto(teamUrl);
  await expect(visitor).toHaveURL(/\/sign-in\?next=/);
  await Promise.all([teammate.goto(teamUrl), visitor.goto(publicUrl)]);
  for (const reader of [teammate, visitor]) {
    await expect(reader.getByRole("status").filter({ hasText: /^Live$/ })).toBeVisible();
    await expect(card(reader, "Survey")).toContainText("Looking");
    await expect(composer(reader)).toHaveCount(0);
    await expect(reader.getByRole("button", { name: /Stop/ })).toHaveCount(0);
  }
  await card(visitor, "Survey").getByRole("link").click();
  await expect(bubbles(visitor).last()).toHaveText("Looking");
  expect(visitor.url()).toContain(`${publicUrl}/`);

  held.open();
  await expect(visitor.getByRole("region", { name: "Result" })).toContainText("Found it.");
  await expect(card(teammate, "Survey")).toContainText("Found it.");
  await expect(receipts(teammate)).toContainText("Survey finished");
  await expect(receipts(teammate).getByRole("button")).toHaveCount(0);
  await expect(bubbles(teammate).last()).toHaveText("Reports read: 1.");

  await dialog(page).getByRole("button", { name: "Revoke" }).first().click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Revoke" }).click();
  await expect(visitor.getByRole("heading")).toHaveText("This link does not work");
  await expect(visitor).toHaveTitle("Skein");
  await expect(dialog(page).getByRole("listitem")).toHaveCount(2);
  await visitor.goto(frozenUrl);
  await expect(visitor.getByRole("status").filter({ hasText: /^Frozen$/ })).toBeVisible();
  await expect(card(visitor, "Survey")).toHaveAttribute("data-status", "running");

  await button(teammate, "Continue as my own chat").click();
  await teammate.waitForURL(/\/s\//);
  await say(teammate, "Go on");
  await expect(bubbles(teammate)).toHaveText([
    "Survey the market",
    "Reports read: 1.",
    "Go on",
    /^You said: .*name="Member".*Go on$/s,
  ]);
});

test("the preview and the link both follow the choice of children and files", async ({
  page,
  skein,
}) => {
  skein.play(byAgent({ chat: opensWith(delegate("Survey")), Survey: () => finish("Found it.") }));
  const id = await startChat(page, "Go");
  await rests(skein.server, id);
  for (const name of ["résumé & 预算.txt", "private.txt"])
    await putFile(skein.server, id, name, "Text");

  await button(page, "Share").click();
  await dialog(page).getByRole("checkbox", { name: "résumé" }).check();
  const url = await createLink(page, "Cards only");
  for (const view of [dialog(page).frameLocator("iframe"), page]) {
    if (view === page) await page.goto(url);
    await expect(view.getByTestId("child-card")).toContainText("Found it.");
    await expect(view.getByTestId("child-card").getByRole("link")).toHaveCount(0);
    await view.getByRole("button", { name: "Files" }).click();
    await expect(view.getByRole("dialog")).toContainText("résumé & 预算.txt");
    await expect(view.getByRole("dialog")).not.toContainText("private.txt");
  }
});

test("a shared page is drawn on the server, private in its headers, and links to one message", async ({
  page,
  browser,
  skein,
}) => {
  skein.play(
    byAgent({ chat: opensWith(delegate("Survey")), Survey: () => finish("Found **it**.") }),
  );
  const id = await startChat(page, "Compare <b>plans</b>");
  await rests(skein.server, id);
  await skein.server.json(`/api/sessions/${id}`, { method: "PATCH", body: { title: "Plans" } });
  const { url } = await share(skein.server, id);

  const response = await fetch(url);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "cache-control": expect.stringContaining("no-store"),
    "referrer-policy": "no-referrer",
    "x-robots-tag": expect.stringContaining("noindex"),
    "x-frame-options": "DENY",
  });
  const [head, body] = (await response.text())
    .replace(/<script.*?<\/script>/gs, "")
    .split("</head>");
  expect(head).toContain("<title>Plans · Skein</title>");
  expect(head).toContain(
    '<meta property="og:description" content="Compare &lt;b&gt;plans&lt;/b&gt; · 1 child agent"/>',
  );
  expect(body).toContain("Found <strong>it</strong>.");

  const visitor = await otherPage(
    browser,
    await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] }),
  );
  await Promise.all([visitor.waitForResponse(/\/events$/), visitor.goto(url)]);
  await visitor.getByRole("link", { name: "Copy a link to this message" }).last().click();
  await expect(visitor.getByText("Copied")).toBeAttached();
  await expect(card(visitor, "Survey").locator("strong")).toHaveText("it");

  await visitor.goto(await visitor.evaluate(() => navigator.clipboard.readText()));
  await expect(visitor.locator('[aria-current="location"]')).toHaveText("Reports read: 1.");
});

test("Markdown that would hold up the server is sent as text, and drawn by the browser", async ({
  page,
  skein,
}) => {
  const { server } = skein;
  skein.play(() => `A **deep** list:\n\n${"- ".repeat(40)}item`);
  const { id } = await server.json("/api/sessions", { body: { title: "Lists" } });
  await server.json(`/api/sessions/${id}/messages`, { body: { text: "Go" } });
  await rests(server, id);
  const { url } = await share(server, id);

  const html = (await (await fetch(url)).text()).replace(/<script.*?<\/script>/gs, "");
  expect(html).toContain("A **deep** list");
  await page.goto(url);
  await expect(bubbles(page).locator("strong")).toHaveText("deep");
});

test("without the clipboard API a link is still copied, and a refusal is not called a success", async ({
  page,
  skein,
}) => {
  skein.play(() => "Hello.");
  // As over plain HTTP.
  await page.addInitScript(() => delete (Navigator.prototype as any).clipboard);
  await startChat(page, "Hi");
  await button(page, "Share").click();
  const url = await createLink(page);

  await button(page, "Copy").click();
  await expect(button(page, "Copied")).toBeVisible();
  await page.evaluate(() => (document.execCommand = () => false));
  await button(page, "Copied").click();
  await expect(button(page, "Copy it by hand")).toBeVisible();

  await page.keyboard.press("Escape");
  await composer(page).press("ControlOrMeta+V");
  await expect(composer(page)).toHaveValue(url);
});

test("an admin turns public links off, and the dialog offers none", async ({ page, skein }) => {
  skein.play(() => "Hello.");
  const id = await startChat(page, "Hi");
  await share(skein.server, id);
  await page.goto("/settings/sharing");
  const allowed = page.getByRole("checkbox", { name: /Allow public links/ });
  await allowed.click();
  await expect(allowed).not.toBeChecked();

  await page.goto(`/s/${id}`);
  await button(page, "Share").click();
  await expect(dialog(page).getByRole("radio", { name: "Anyone" })).toBeDisabled();
  await expect(dialog(page).getByRole("listitem")).toContainText(
    "Suspended while public links are turned off",
  );
  await skein.server.json("/api/sharing", { method: "PUT", body: { publicLinks: true } });
});

test("model output causes no request to another host, and the policy would stop one", async ({
  page,
  browser,
  skein,
}) => {
  const asked: unknown[] = [];
  const elsewhere = await startSite((request, response) =>
    response.end(void asked.push(request.url)),
  );
  const host = elsewhere.url;
  const bait = [
    `![chart](${host}/image?secret) [link](${host}/link) ![ref][1]`,
    `[1]: ${host}/reference`,
    `<img src="${host}/img"><script src="${host}/script"></script><iframe src="${host}/frame"></iframe>`,
    `<link rel="prefetch" href="${host}/prefetch"><style>@import "${host}/style";</style>`,
    "The end.",
  ].join("\n\n");
  const held = gate();
  skein.play(
    byAgent({
      chat: opensWith({ text: bait, ...delegate("Done", "Busy") }),
      Done: () => finish(bait),
      Busy: heldAt(held, bait, finish("Over.")),
    }),
  );
  const id = await startChat(page, "Go");
  const visitor = await otherPage(browser);
  await visitor.goto((await share(skein.server, id, { detail: "full" })).url);

  for (const reader of [page, visitor]) {
    await expect(card(reader, "Done")).toContainText("Image: chart");
    await expect(card(reader, "Busy")).toContainText("The end.");
    await bubbles(reader).getByRole("link", { name: "link", exact: true }).hover();
    await card(reader, "Busy").getByRole("link").click();
    await expect(reader.getByRole("heading", { name: "Busy" })).toBeVisible();
    await expect(bubbles(reader).last()).toContainText("The end.");
  }
  held.open();
  await rests(skein.server, id);

  const control = await browser.newContext();
  const violations = await policyViolationsIn(control);
  const tampered = await control.newPage();
  await tampered.goto(visitor.url());
  await tampered.evaluate(
    (markup) => document.body.insertAdjacentHTML("beforeend", markup),
    `<img src="${host}/img" onerror="document.title = 'ran'">`,
  );
  await expect
    .poll(() => violations.toSorted())
    .toEqual([`img-src ${host}/img`, "script-src-attr inline"]);
  await control.close();
  expect(asked).toEqual([]);
  elsewhere.close();
});

test("every page has a strict policy with a nonce of its own, and no API route has one", async ({
  skein,
}) => {
  const nonces = new Set<string>();
  const paths = ["/sign-in", "/sign-in", "/share/unknown", "/nowhere"];
  for (const path of paths) {
    const response = await skein.server.request(path, {
      headers: { "content-security-policy": "script-src 'nonce-chosen'" },
    });
    const policy = response.headers.get("content-security-policy")!;
    const nonce = /script-src 'self' 'nonce-(\w{32})';/.exec(policy)![1]!;
    nonces.add(nonce);
    expect(policy).toMatch(/^default-src 'self';.*frame-ancestors 'none'$/);
    const tags = (await response.text()).match(/<script[^>]*>/g)!;
    expect(tags.filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
  }
  expect(nonces.size).toBe(paths.length);
  const { headers } = await skein.server.request("/api/health");
  expect(headers.get("content-security-policy")).toBeNull();
  expect(headers.get("x-content-type-options")).toBe("nosniff");
});
