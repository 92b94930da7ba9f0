// `npm run screenshots`: takes the pictures in docs/images, of the real product with a scripted model.
import { join } from "node:path";
import { chromium, expect as quickExpect, type Locator } from "@playwright/test";
import sharp from "sharp";
import { chromiumOnPath } from "../../scripts/test-programs.js";
import { button, card, say, startChat } from "../support/browser";
import { startModel, type Script } from "../support/model";
import { addPerson } from "../support/people";
import { ROOT } from "../support/process";
import { startServer } from "../support/server";
import * as scenes from "./scenes";

const expect = quickExpect.configure({ timeout: 60_000 });

let script: Script = () => "";
let title = "";
const model = await startModel(
  (request) => script(request),
  () => title,
);
const server = await startServer({ env: { ...model.env, SKEIN_MODEL: "openai/scripted" } });
const browser = await chromium.launch({ executablePath: chromiumOnPath() });
const admin = await addPerson(server, "admin");
const page = await admin.open(browser, "/", {
  // Tall, so that no part that is cut out for a picture has scrolled under the header.
  viewport: { width: 1280, height: 1100 },
  deviceScaleFactor: 1.5,
  colorScheme: "light",
  reducedMotion: "reduce",
});

/** Saves the page, or the part of it that holds these elements. A palette keeps the file small. */
async function save(name: string, ...parts: Locator[]) {
  await page.mouse.move(0, 0);
  const clip = parts.length > 0 ? await boxAround(parts) : undefined;
  await sharp(await page.screenshot({ clip, animations: "disabled" }))
    .png({ palette: true, dither: 0 })
    .toFile(join(ROOT, "docs/images", `${name}.png`));
}

async function boxAround(parts: Locator[], margin = 8) {
  const boxes = await Promise.all(parts.map(async (part) => (await part.boundingBox())!));
  const x = Math.min(...boxes.map((box) => box.x)) - margin;
  const y = Math.min(...boxes.map((box) => box.y)) - margin;
  const right = Math.max(...boxes.map((box) => box.x + box.width)) + margin;
  const bottom = Math.max(...boxes.map((box) => box.y + box.height)) + margin;
  return { x, y, width: right - x, height: bottom - y };
}

function play(nextScript: Script, nextTitle: string) {
  script = nextScript;
  title = nextTitle;
}

async function askAboutSales(text: string) {
  await page.goto("/");
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles({ name: "sales.csv", mimeType: "text/csv", buffer: Buffer.from(scenes.SALES) });
  await say(page, text);
}

try {
  const price = { input: 1, output: 5 };
  await admin.json("/api/prices", { method: "PUT", body: { model: "openai/scripted", price } });

  await button(page, "Take the tour").click();
  await expect(card(page, "When a child fails")).toHaveAttribute("data-status", "failed");
  await save("tour", page.getByTestId("child-group"));

  play(scenes.richReply, "Retry policy for webhooks");
  await startChat(page, "How should we retry failed webhooks?");
  const reply = page.getByRole("article", { name: "Agent" });
  await expect(reply.locator("svg").getByText("Done")).toBeVisible();
  await save("reply", reply);

  play(scenes.queues, "Choose a job queue");
  await startChat(page, "Compare Postgres, Redis and RabbitMQ as our job queue.");
  await expect(page.getByText("delivered to the agent")).toHaveCount(2);
  await save("children", page.getByTestId("child-group"), page.getByTestId("notice").last());

  play(scenes.approval, "What changed in 4.2");
  await startChat(page, "Read the release notes for 4.2.");
  await expect(button(page, "Allow")).toBeEnabled();
  await save("approval", page.getByRole("region", { name: "Waiting for you" }));

  play(scenes.report, "Revenue by region");
  await askAboutSales("Compare the regions, and write the result to report.md.");
  await expect(button(page, "Created report.md +8")).toBeVisible();
  // Only a reply that is stored, and so has its final place, can be regenerated.
  await expect(button(page, "Regenerate")).toBeAttached();
  await save("files", page.getByTestId("attachment"), reply.first(), reply.last());
  await button(page, "Share").click();
  await expect(page.frameLocator("iframe").getByText("The North grew")).toBeVisible();
  await save(
    "share",
    page.getByRole("dialog").getByRole("heading").first(),
    button(page, "Create link"),
    page.locator("iframe"),
  );

  play(scenes.chart, "Revenue chart");
  await askAboutSales("Chart revenue by region, and give me the totals as a workbook.");
  await expect(reply.locator("svg").getByText("Q2")).toBeVisible();
  await expect(button(page, "Regenerate")).toBeAttached();
  await save("chart", page.getByTestId("attachment"), reply.last());

  play(scenes.workflow, "Handbook review");
  await startChat(page, "Review these six pages of the handbook, then merge the findings.");
  await expect(page.getByRole("list", { name: "Phases" })).toContainText("Summarise");
  await save("workflow", page.getByTestId("workflow-card"));

  await page.setViewportSize({ width: 1280, height: 760 });
  play(scenes.audit, "Upgrade audit");
  const audit = await startChat(page, "Which of our services are ready for the Node upgrade?");
  await button(page, "Inspect").click();
  await expect(page.getByRole("heading", { name: "20 of 21 children ended" })).toBeVisible();
  await save("inspector");
  await page.goto(`/s/${audit}?inspect=timeline&full=1`);
  await expect(page.getByLabel("Timeline", { exact: true }).getByText("ledger-api")).toBeVisible();
  await save("timeline");

  await page.goto("/recipes");
  await button(page, "New").click();
  await page.getByLabel("Recipe source").fill(scenes.exampleIn("write-a-recipe", "yaml"));
  await button(page, "Save").click();
  await button(page, "Start Explainer").click();
  await page.getByLabel("subject").fill("webhooks");
  const form = page.getByRole("dialog");
  await save("recipe", form.getByRole("heading"), button(page, "Start chat"));
} finally {
  await browser.close();
  await server.kill();
  await model.close();
}
