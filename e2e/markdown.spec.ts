import type { Page } from "@playwright/test";
import { bubbles, button, composer, expect, heldAt, startChat, test } from "./support/browser";
import { gate } from "./support/model";
import { CODE, RICH_REPLY } from "./support/rich-reply";

async function expectDrawn(page: Page) {
  const reply = bubbles(page).nth(1);
  await expect(reply.locator("pre .hljs-keyword").first()).toHaveText("def");
  await expect(reply.locator("math")).toHaveCount(2);
  await expect(reply.getByRole("img", { name: "Diagram" })).toContainText("Survey");
  await expect(reply).toContainText("Plans cost $5 and $10,");
}

test("code, maths and diagrams are drawn, also through a link, and are announced once whole", async ({
  page,
  skein,
}) => {
  const held = gate();
  const cut = RICH_REPLY.indexOf("--> C");
  skein.play(heldAt(held, RICH_REPLY.slice(0, cut), RICH_REPLY.slice(cut)));
  const id = await startChat(page, "Compare");
  await expect(page.locator("pre").last()).toContainText("B(Survey)");
  await expect(page.getByText("Cannot be drawn")).toBeHidden();
  const announcer = page.getByTestId("announcer");
  await expect(announcer.locator("p")).toHaveCount(0);
  held.open();
  await expectDrawn(page);
  await expect(announcer).toMatchAriaSnapshot('- paragraph: "/^Agent: Costs Plans cost/"');

  const share = await skein.server.json(`/api/sessions/${id}/shares`, { body: {} });
  await page.goto(share.url);
  await expectDrawn(page);
});

test("code is coloured line by line as it is written, and is whole meanwhile", async ({
  page,
  skein,
}) => {
  const held = gate();
  skein.play(heldAt(held, "```js\nconst a = 1;\nlet b", " = 2;\n```"));
  await startChat(page, "Code");
  const code = page.locator("pre");
  await expect(code.locator(".hljs-keyword")).toHaveText(["const"]);
  await expect(code).toHaveText("const a = 1;\nlet b");
  held.open();
  await expect(code.locator(".hljs-keyword")).toHaveText(["const", "let"]);
  await expect(code).toHaveText("const a = 1;\nlet b = 2;");
});

test("bad maths and diagrams show their source, and none can link, load or style the page", async ({
  page,
  skein,
}) => {
  const elsewhere = `${skein.model.baseUrl}/picture.png`;
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  const diagram = (...lines: string[]) => ["```mermaid", "graph TD", ...lines, "```"].join("\n");
  skein.play(() =>
    [
      `$\\frac{1}{$, $\\href{${elsewhere}}{x}$, $\\includegraphics{${elsewhere}}$, $\\text{<b>x</b>}$`,
      diagram("A -->"),
      diagram(`A["Safe <img src='${elsewhere}'>"]:::hidden`, `click A "${elsewhere}"`),
    ].join("\n\n"),
  );
  await startChat(page, "Try");
  const reply = bubbles(page).nth(1);
  await expect(reply.getByRole("img", { name: "Diagram" }).getByText("Safe")).toBeVisible();
  await expect(reply.locator("math")).toHaveText(["<b>x</b>"]);
  await expect(reply).toContainText("$\\frac{1}{$");
  await expect(reply.locator("pre")).toHaveText("graph TD\nA -->");
  await expect(reply.getByText("Cannot be drawn")).toBeVisible();
  await expect(reply.locator("a, b, img, image, style")).toHaveCount(0);
  expect(asked.filter((url) => !url.startsWith(skein.server.url))).toEqual([]);
});

test("code is copied where there is no clipboard API, and success is claimed only when true", async ({
  page,
  skein,
}) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "clipboard", {}));
  skein.play(() => `\`\`\`\n${CODE}\n\`\`\``);
  await startChat(page, "Code");
  await button(page, "Regenerate").waitFor();
  await button(page, "Copy code").click();
  await expect(button(page, "Copied")).toBeVisible();
  await composer(page).focus();
  await page.keyboard.press("ControlOrMeta+v");
  await expect(composer(page)).toHaveValue(CODE);

  await page.evaluate(() => Object.assign(document, { execCommand: () => false }));
  await bubbles(page).getByRole("button").click();
  await expect(bubbles(page).getByRole("button")).toContainText("Not copied");
});
