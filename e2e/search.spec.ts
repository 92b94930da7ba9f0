import type { Page } from "@playwright/test";
import {
  bubbles,
  button,
  byAgent,
  delegate,
  expect,
  finish,
  opensWith,
  say,
  startChat,
  test,
  transcript,
} from "./support/browser";
import { longChat } from "./support/long-chat";
import { addPerson } from "./support/people";
import { expectProblem } from "./support/problem";
import { bearer } from "./support/server";

const field = (page: Page) => page.getByRole("searchbox", { name: "Search everything" });
const results = (page: Page) => page.getByRole("list", { name: "Results" }).getByRole("link");
const landing = (page: Page) => transcript(page).locator('[aria-current="location"]');

test("a hit 10,000 messages back opens in view, without what lies between", async ({
  page,
  skein,
}) => {
  const id = await longChat(skein.server, 10_400);
  const pages: string[] = [];
  page.on(
    "request",
    (request) => request.url().includes("/messages?") && pages.push(request.url()),
  );
  await page.goto("/search");
  await field(page).fill("remark 400.");
  await expect(results(page).last().locator("mark")).toHaveText(["Remark", "400."]);
  await results(page).last().click();

  await expect(page).toHaveURL(`/s/${id}?message=400&mark=remark+400.`);
  await expect(landing(page)).toHaveText("Remark 400.");
  await expect(landing(page)).toBeInViewport({ ratio: 1 });
  expect(pages).toHaveLength(1);

  await button(page, "Jump to latest").click();
  await expect(page.getByText("Remark 10400.")).toBeInViewport();
  await page.goBack();
  await expect(field(page)).toHaveValue("remark 400.");
});

test("a phrase deep in a long message is marked and in view", async ({ page, skein }) => {
  const filler = "An otter has velvet fur.\n\n".repeat(150);
  skein.play(() => `${filler}Here is the Velvet\notter itself.\n\n${filler}`);
  await startChat(page, "Tell me at length");
  await button(page, "Regenerate").waitFor();
  await page.goto("/search");
  await field(page).fill('"velvet otter"');
  await expect(results(page).locator("mark")).toHaveText(["Velvet otter"]);
  await results(page).click();
  await expect(landing(page).getByText("Here is the")).toBeInViewport({ ratio: 1 });
  const marked = await page.evaluate(() => [...CSS.highlights.get("found")!].map(String));
  expect(marked).toEqual([expect.stringMatching(/^Velvet\s?otter$/)]);
});

test("reading on from an old message reaches both ends with no gap, and then follows", async ({
  page,
  skein,
}) => {
  skein.play(() => "Heard.");
  const id = await longChat(skein.server, 320);
  await page.goto(`/s/${id}?message=90`);
  await expect(landing(page)).toBeInViewport();
  for (const [top, last] of [
    [0, 1],
    [1e6, 320],
  ] as const) {
    await expect(async () => {
      await transcript(page).evaluate((frame, to) => frame.scrollTo(0, to), top);
      await expect(page.getByText(`Remark ${last}.`)).toBeInViewport({ timeout: 300 });
    }).toPass();
  }
  const remarks = (await bubbles(page).allTextContents()).map(
    (text) => /Remark (\d+)/.exec(text)![1],
  );
  expect(remarks).toEqual(Array.from({ length: 320 }, (_, at) => String(at + 1)));

  // Writing from far back leads to the end, and so does a link to no message.
  await page.goto(`/s/${id}?message=3`);
  await expect(landing(page)).toBeInViewport();
  await say(page, "One more");
  await expect(page.getByText("Heard.")).toBeInViewport();
  for (const nowhere of ["9999", "-1", "x"]) {
    await page.goto(`/s/${id}?message=${nowhere}`);
    await expect(page.getByText("Heard.")).toBeInViewport();
    await expect(landing(page)).toHaveCount(0);
  }
});

test("the sidebar and the palette lead to hits, such as a child's result, which stays text", async ({
  page,
  skein,
}) => {
  skein.play(
    byAgent({
      chat: opensWith(delegate("Survey")),
      Survey: () => finish("供应商报价 <img src=x> is lowest"),
    }),
  );
  await startChat(page, "Compare vendors");
  await expect(page.getByText("Reports read: 1.")).toBeVisible();
  await page.getByRole("complementary").getByRole("link", { name: "Search messages" }).click();
  await field(page).fill("nowhere");
  await expect(page.getByRole("heading", { name: "Nothing found" })).toBeVisible();
  await field(page).fill("报价");
  await expect(results(page)).toHaveText([/Survey.*供应商报价 <img src=x> is lowest/]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Survey");
  await expect(landing(page)).toContainText("供应商报价");

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("reports read");
  // Other tests' chats say the same, but this one is the newest.
  await page.getByRole("option", { name: "Reports read: 1. Compare vendors" }).first().click();
  await expect(landing(page)).toHaveText("Reports read: 1.");
});

test("the palette finds a title whatever its accents, and a listed one from its first letter", async ({
  page,
  skein: { server },
}) => {
  const create = (title: string) => server.json("/api/sessions", { body: { title } });
  await create("Zürich office");
  const { id } = await create("Café résumé");
  await page.request.patch(`/api/sessions/${id}/marks`, { data: { shelf: "archived" } });
  await page.goto("/");
  await expect(page.getByRole("link", { name: "Zürich office" })).toBeVisible();
  await page.keyboard.press("Control+k");
  for (const [query, title] of [
    ["cafe resume", "Café résuméArchived"],
    ["z", "Zürich office"],
  ]) {
    await page.getByRole("combobox").fill(query!);
    await expect(page.getByRole("option").first()).toHaveText(title!);
  }
});

test("both routes search for a member, straight after a kill, and refuse a share link", async ({
  skein: { server },
}) => {
  const [owner, other] = [await addPerson(server), await addPerson(server)];
  const chat = await owner.json("/api/sessions", { body: { title: "Plans" } });
  const { token } = await owner.json(`/api/sessions/${chat.id}/shares`, {
    body: { audience: "public" },
  });
  await owner.json(`/api/sessions/${chat.id}/messages`, {
    body: { text: "Überraschung", mode: "quiet" },
  });
  await server.kill("SIGKILL");
  await server.restart();

  const [chats, hits] = ["/api/sessions?q=uberraschung", "/api/search?q=uberraschung"];
  expect(await owner.json(chats)).toMatchObject({ sessions: [{ id: chat.id }], next: null });
  expect(await owner.json(`${chats}&shelf=archived`)).toEqual({ sessions: [], next: null });
  expect(await owner.json(hits)).toMatchObject({ hits: [{ chatTitle: "Plans" }], next: null });
  expect(await other.json(chats)).toEqual({ sessions: [], next: null });
  expect(await other.json(hits)).toEqual({ hits: [], next: null });
  const headers = bearer(token);
  for (const path of [chats, hits])
    await expectProblem(server.request(path, { headers }), 403, /share link/);
  await expectProblem(owner.api("/api/search"), 400, /q: must say what/);
  await expectProblem(owner.api(`/api/search?q=${"x".repeat(201)}`), 400, /at most 200/);
});
