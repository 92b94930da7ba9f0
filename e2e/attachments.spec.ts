import * as fs from "node:fs";
import { request as httpRequest } from "node:http";
import { dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import {
  alert,
  bubbles,
  button,
  byAgent,
  composer,
  delegate,
  expect,
  finish,
  oneSurvey,
  say,
  startChat,
  test,
  transcript,
} from "./support/browser";
import { docxOf, pdfOf, xlsxOf, zipOf } from "./support/documents";
import { PNG } from "./support/files";
import { gate } from "./support/model";
import { IS_EDGE, tempFolder } from "./support/process";
import { API_KEY } from "./support/server";

const [LIMIT, LIMIT_IN_WORDS] = IS_EDGE ? [25 * 1024 * 1024, "26.2 MB"] : [250_000_000, "250 MB"];

const tray = (page: Page) => page.getByRole("list", { name: "Attachments" }).getByRole("listitem");
const chips = (page: Page) => page.getByTestId("attachment");

/** Writes the files, and returns the folder that holds them. */
function folderWith(name: string, files: Record<string, string | Uint8Array>) {
  const folder = join(tempFolder(), name);
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), content);
  }
  return folder;
}

async function pick(page: Page, what: "Files or a zip" | "A folder", paths: string[]) {
  const choosing = page.waitForEvent("filechooser");
  await button(page, "Attach").click();
  await page.getByRole("menuitem", { name: what }).click();
  await (await choosing).setFiles(paths);
}

function pickFiles(page: Page, files: Record<string, string | Uint8Array>) {
  const folder = folderWith("picked", files);
  return pick(
    page,
    "Files or a zip",
    Object.keys(files).map((name) => join(folder, name)),
  );
}

test("forty documents go in, children read them side by side, and the result is downloaded", async ({
  page,
  skein,
}) => {
  test.slow();
  const documents: Record<string, Uint8Array | string> = {};
  for (let number = 1; number <= 40; number++) {
    const line = `Total due: ${number * 10}`;
    if (number % 4 === 0) documents[`${number}.pdf`] = pdfOf([line]);
    if (number % 4 === 1) documents[`${number}.docx`] = await docxOf(line);
    if (number % 4 === 2) documents[`${number}.xlsx`] = await xlsxOf({ Invoice: [[line]] });
    if (number % 4 === 3) documents[`${number}.csv`] = `${line}\r\n`;
  }
  // No child goes on until sixteen, all that may run at once, have read their documents.
  const together = gate();
  let readers = 0;
  skein.play(
    byAgent({
      chat({ called, last, notices, toolAnswers, firstUser }) {
        if (called.length === 0) {
          const folder = /"(\/workspace\/[^"]+)" \(folder, 40 files/.exec(firstUser)![1];
          return { calls: [["list_files", { path: folder, glob: "*.{pdf,docx,xlsx,csv}" }]] };
        }
        if (called.length === 1) {
          const paths = toolAnswers[0]!.match(/^\S+/gm)!;
          return delegate(
            ...paths.map((path, at) => ({
              label: `Invoice ${at}`,
              task: `Your job: Invoice. Read ${path}`,
            })),
          );
        }
        if (notices.length < 40) return "";
        if (called.includes("write_file"))
          return last.role === "tool" ? "The totals are ready." : "";
        const totals = notices.map((notice) => Number(/due (\d+)/.exec(notice)![1]));
        const content = totals.toSorted((a, b) => a - b).join("\n");
        return { calls: [["write_file", { path: "totals.csv", content }]] };
      },
      async child({ firstUser, toolAnswers: [text] }) {
        if (!text) return { calls: [["read_file", { path: /Read (\S+)/.exec(firstUser)![1] }]] };
        if (++readers === 16) together.open();
        await together.pass();
        return finish(`due ${/Total due: (\d+)/.exec(text)![1]}`);
      },
    }),
  );

  await page.goto("/");
  await pick(page, "A folder", [folderWith("invoices", documents)]);
  await say(page, "Add up these invoices.");
  await expect(transcript(page).getByText("The totals are ready.")).toBeVisible({
    timeout: 60_000,
  });

  await button(page, "Files").click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /totals\.csv/ })
    .click();
  const saving = page.waitForEvent("download");
  await page
    .getByRole("dialog")
    .getByRole("link", { name: /^Download/ })
    .click();
  const totals = Array.from({ length: 40 }, (_, at) => (at + 1) * 10);
  expect(fs.readFileSync(await (await saving).path(), "utf8")).toBe(totals.join("\n"));
});

test("files that fail are named with the cause, and the text and the other files stay", async ({
  page,
  skein,
}) => {
  skein.play(() => "Seen.");
  await page.goto("/");
  await composer(page).fill("Read these.");
  await pickFiles(page, {
    "<img src=x>.txt": "notes",
    "huge.bin": Buffer.alloc(LIMIT + 1),
    "bad.zip": await zipOf({ "../x": "" }),
    "scan.pdf": pdfOf([""]),
    "unwanted.txt": "no",
  });
  await expect(alert(page)).toHaveText([
    new RegExp(`"huge.bin" is over the limit of ${LIMIT_IN_WORDS}`),
    /"bad.zip" was not attached.*leads outside/,
  ]);
  await expect(page.getByText(/scan.pdf: .*a scan/)).toBeVisible();
  await button(page, "Remove unwanted.txt").click();

  const refusal = { type: "about:blank", title: "Conflict", status: 409, detail: "Not now." };
  await page.route("**/messages", (route) => route.fulfill({ status: 409, json: refusal }), {
    times: 1,
  });
  await button(page, "Send").click();
  await page.waitForURL(/\/s\//);
  await expect(alert(page)).toHaveText("Not sent. Not now.");
  await button(page, "Edit").click();
  await expect(tray(page)).toHaveCount(2);
  await button(page, "Send").click();
  await expect(bubbles(page)).toHaveText(["Read these.", "Seen."]);
  await expect(chips(page)).toHaveText([/<img src=x>\.txt/, /scan\.pdf/]);
  expect(skein.model.requests.at(-1)!.lastUser).not.toContain("unwanted");
  const saving = page.waitForEvent("download");
  await expect(chips(page).first()).toHaveAttribute("href", /\/attachments\//);
  await chips(page).first().click();
  await expect(page.getByRole("dialog").locator("pre")).toHaveText("notes");
  await page.getByRole("link", { name: "Download" }).click();
  expect(fs.readFileSync(await (await saving).path(), "utf8")).toBe("notes");
});

test("a pasted image and a dropped folder are a message by themselves, sent once they are up", async ({
  page,
  context,
  skein,
}) => {
  skein.play(() => "Seen.");
  const id = await startChat(page, "Hello.");
  const held = gate();
  await page.route("**/api/uploads/folder?*", (route) => held.pass().then(() => route.continue()));
  await composer(page).evaluate(
    (field, bytes) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png"));
      field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    [...PNG],
  );
  const files = [folderWith("app", { "src/a.ts": "a", "b.ts": "b", "node_modules/c.js": "c" })];
  const devtools = await context.newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    const data = { items: [], files, dragOperationsMask: 1 };
    await devtools.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
  }
  await expect(tray(page)).toHaveText([/image\.png70 B/, /appUploading/]);
  await composer(page).press("Enter");
  await expect(page.getByText("It will be sent when the uploads end.")).toBeVisible();
  held.open();

  await expect(bubbles(page)).toHaveText(["Hello.", "Seen.", "Seen."]);
  await expect(chips(page)).toHaveText([/app2 files/]);
  expect(skein.model.requests.at(-1)!.raw).toContain(
    `data:image/png;base64,${PNG.toString("base64")}`,
  );

  const share = (detail: string) =>
    skein.server.json(`/api/sessions/${id}/shares`, { body: { audience: "public", detail } });
  const [full, conversation] = [await share("full"), await share("conversation")];
  await context.clearCookies();
  await page.goto(conversation.url);
  await expect(page.getByText("This link does not show attachments.")).toBeVisible();
  await page.goto(full.url);
  const image = page.getByRole("img", { name: "image.png" });
  await expect(image).toHaveJSProperty("naturalWidth", 1);
  await expect(chips(page)).not.toHaveAttribute("href");
  const address = (await image.getAttribute("src"))!;
  await skein.server.api(`/api/shares/${full.id}`, { method: "DELETE" });
  expect((await skein.server.request(address)).status).toBe(401);
});

test("an upload whose answer is lost is stored once, and the steer form takes it back with its message", async ({
  page,
  skein,
}) => {
  const held = gate();
  skein.play(oneSurvey(held));
  const id = await startChat(page, "Delegate");
  await held.reached;
  const [child] = (await skein.server.json(`/api/sessions/${id}/children`)).children;
  await page.goto(`/s/${child.id}`);
  await expect(composer(page)).toBeFocused();
  let lost: { id: string } | undefined;
  await page.route(
    "**/api/uploads?*",
    async (route) => {
      lost = await (await route.fetch({ postData: "map" })).json();
      await route.abort();
    },
    { times: 1 },
  );
  await pickFiles(page, { "map.txt": "map" });
  await expect(tray(page)).toHaveText([/map\.txt3 B/]);
  const refusal = { status: 429, json: { detail: "Not now." } };
  await page.route("**/messages", (route) => route.fulfill(refusal), { times: 1 });
  await say(page, "Use the map");
  await expect(alert(page)).toContainText("Not now.");

  await page.goto(`/s/${id}?inspect=tree&child=${child.id}`);
  await page.getByLabel("Unsent messages").getByRole("button", { name: "Edit" }).click();
  await expect(tray(page)).toHaveText([/map\.txt/]);
  const sent = page.waitForResponse((response) => response.status() === 202);
  await page.getByRole("textbox", { name: "Steer this child" }).press("Enter");
  expect((await sent).request().postDataJSON()).toMatchObject({
    text: "Use the map",
    attachments: [lost!.id],
  });
  held.open();
});

test("a draft keeps its attachments over a reload, and names one whose upload was cut short", async ({
  page,
  skein,
}) => {
  skein.play(() => "Seen.");
  await startChat(page, "Hello.");
  await page.route("**/api/uploads?name=slow*", () => {});
  await pickFiles(page, { "notes.txt": "notes", "slow.txt": "slow" });
  await expect(tray(page)).toHaveText([/notes\.txt5 B/, /slow\.txtUploading/]);
  await page.reload();
  await expect(tray(page)).toHaveText([/notes\.txt5 B/]);
  await expect(page.getByText('"slow.txt" was not attached.')).toBeVisible();

  await composer(page).press("Enter");
  await expect(chips(page)).toHaveText([/notes\.txt/]);
  await page.reload();
  await expect(composer(page)).toBeFocused();
  await expect(tray(page)).toHaveCount(0);
});

test("a git address is refused with the cause, and its password is not shown", async ({
  page,
  skein,
}) => {
  await page.goto("/");
  await button(page, "Attach").click();
  await page.getByRole("menuitem", { name: "A git repository" }).click();
  const { host } = new URL(skein.server.url);
  await page.getByLabel("Git address").fill(`https://me:s3cret@${host}/tool.git`);
  await button(page, "Clone").click();
  await expect(alert(page)).toContainText(/"tool" was not attached.*not a public address/);
  expect((await page.content()) + skein.server.output).not.toContain("s3cret");
});

test("over HTTP, the largest file is taken, and more is refused before it has all been sent", async ({
  skein: { server },
}) => {
  const upload = await server.json("/api/uploads?name=big", { body: Buffer.alloc(LIMIT) });
  expect(upload).toMatchObject({ kind: "file", name: "big", size: LIMIT });

  /** The body never ends. */
  const statusAfter = (bytes: number, headers = {}) =>
    new Promise((resolve, reject) => {
      const options = {
        method: "POST",
        headers: { authorization: `Bearer ${API_KEY}`, ...headers },
      };
      const request = httpRequest(`${server.url}/api/uploads?name=huge`, options, (response) => {
        resolve(response.statusCode);
        request.destroy();
      });
      request.on("error", reject).write(Buffer.alloc(bytes));
    });
  expect(await statusAfter(1, { "content-length": LIMIT + 1 })).toBe(413);
  expect(await statusAfter(LIMIT + 1)).toBe(413);
});
