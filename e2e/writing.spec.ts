import {
  bubbles,
  button,
  composer,
  expect,
  say,
  signIn,
  startChat,
  test,
  transcript,
} from "./support/browser";

test("editing and regenerating make branches, between which one can move", async ({
  page,
  skein,
}) => {
  let count = 0;
  skein.play(() => `Answer ${++count}.`);
  await startChat(page, "First");
  await expect(bubbles(page)).toHaveCount(2);
  await say(page, "Second");
  await expect(bubbles(page)).toHaveCount(4);
  await button(page, "Edit").nth(1).click();
  await page.getByRole("textbox", { name: "Edited text" }).fill("Other");
  await page.keyboard.press("Enter");
  await expect(bubbles(page)).toHaveText(["First", "Answer 1.", "Other", "Answer 3."]);
  const branchId = page.url().split("/").at(-1)!;

  // The first answer is lost on its way, and asking again finds the same branch.
  await page.route("**/branches", async (route) => {
    if (route.request().method() === "GET") return route.fallback();
    await route.fetch();
    await route.abort();
  });
  await button(page, "Regenerate").nth(1).click();
  await expect(transcript(page).getByRole("alert")).toContainText("cannot be reached");
  await page.unrouteAll({ behavior: "wait" });
  await button(page, "Regenerate").nth(1).click();
  await expect(bubbles(page)).toHaveText(["First", "Answer 1.", "Other", "Answer 4."]);
  await expect(page.getByText("2 of 2")).toHaveCount(2);
  await expect(page.getByRole("link", { name: "Branched from First (branch)" })).toBeVisible();

  await page.getByRole("link", { name: "Previous version" }).first().click();
  await expect(bubbles(page)).toHaveText(["First", "Answer 1.", "Second", "Answer 2."]);
  await expect(page.getByText("1 of 2")).toBeVisible();

  // Versions that are made and deleted elsewhere show at once.
  const path = `/api/sessions/${page.url().split("/").at(-1)}`;
  const other = await skein.server.json(`${path}/branches`, {
    body: { id: "elsewhere", seq: 4, text: "Third" },
  });
  await expect(page.getByText("1 of 3")).toBeVisible();
  await page.request.delete(`/api/sessions/${other.id}`);
  await expect(page.getByText("1 of 2")).toBeVisible();

  const branchPath = `/api/sessions/${branchId}`;
  await skein.server.json(branchPath, { method: "PATCH", body: { visibility: "team" } });
  await button(page, "People: Private").click();
  await button(page, "Close it too").click();
  await expect(button(page, "Close it too")).toBeHidden();
  expect(await skein.server.json(branchPath)).toMatchObject({ visibility: "private" });
});

test("a slash offers the palette's commands, and other text with a slash is sent", async ({
  page,
  skein,
}) => {
  skein.play(() => "Noted.");
  await startChat(page, "/etc/hosts");
  await expect(bubbles(page)).toHaveCount(2);
  await say(page, "/tmp");
  await expect(bubbles(page)).toHaveCount(4);
  await composer(page).fill("/ex");
  await expect(page.getByRole("option")).toContainText(["/export", "/export-json"]);
  await composer(page).press("ArrowDown");
  const download = page.waitForEvent("download");
  await composer(page).press("Enter");
  expect((await download).suggestedFilename()).toMatch(/\.json$/);
  await expect(composer(page)).toHaveValue("");

  await composer(page).fill("/new");
  await composer(page).press("Escape");
  await composer(page).press("Enter");
  await expect(bubbles(page)).toHaveText(
    ["/etc/hosts", "/tmp", "/new"].flatMap((text) => [text, "Noted."]),
  );
  await say(page, "/short");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
});

test("typing does not touch the transcript of a long chat, nor does another chat's reply", async ({
  page,
  skein,
}) => {
  skein.play(() => "A **long** reply with many words in it.\n\n".repeat(2_000));
  await startChat(page, "Go on at length");
  await button(page, "Regenerate").waitFor();
  await transcript(page).hover();
  await page.mouse.wheel(0, -600);
  await expect(button(page, "Jump to latest")).toBeVisible();
  const watch = await transcript(page).evaluateHandle((element) => {
    const seen = { changes: 0 };
    const all = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver(() => seen.changes++).observe(element, all);
    return seen;
  });
  await composer(page).pressSequentially("quick");
  skein.play(() => "Elsewhere.");
  const other = await skein.server.json("/api/sessions", { body: { title: "Another" } });
  await skein.server.json(`/api/sessions/${other.id}/messages`, { body: { text: "Go" } });
  await expect(page).toHaveTitle(/^\(\d+\)/);
  expect(await watch.jsonValue()).toEqual({ changes: 0 });
  await expect(button(page, "Jump to latest")).toBeVisible();
});

// Last, since it ends the sign-in that this file's tests share.
test("a draft stays with its chat across a reload, until it is sent or its writer signs out", async ({
  page,
  skein,
}) => {
  skein.play(() => "Noted.");
  await startChat(page, "First");
  await expect(bubbles(page)).toHaveCount(2);
  await expect(composer(page)).toHaveValue("");
  await composer(page).fill("Half a thought");
  await page.getByRole("link", { name: "New chat" }).first().click();
  await page.waitForURL("/");
  await expect(composer(page)).toHaveValue("");
  await page.goBack();
  await page.reload();
  await expect(composer(page)).toHaveValue("Half a thought");

  const chat = page.url();
  await page.getByRole("button", { name: /^Account/ }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await page.waitForURL("/sign-in");
  await page.goto(chat);
  await signIn(page);
  await expect(composer(page)).toBeEnabled();
  await expect(composer(page)).toHaveValue("");
});
