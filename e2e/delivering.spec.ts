import { createSocket } from "node:dgram";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import type { Locator, Page } from "@playwright/test";
import { expectAccessible } from "./support/accessibility";
import { button, expect, test } from "./support/browser";
import { pdfOf, xlsxOf } from "./support/documents";
import type { TestServer } from "./support/server";
import { rests } from "./support/waiting";

const chart = (spec: object) => `\`\`\`vega-lite\n${JSON.stringify(spec)}\n\`\`\``;

/** A chat that has been sent these files, and has answered. */
async function chatWith(server: TestServer, files: Record<string, string | Uint8Array>) {
  const { id } = await server.json("/api/sessions", { body: { title: "Sales" } });
  const attachments: string[] = [];
  for (const [name, content] of Object.entries(files)) {
    const body = Buffer.from(content);
    attachments.push((await server.json(`/api/uploads?name=${name}`, { body })).id);
  }
  await server.json(`/api/sessions/${id}/messages`, { body: { text: "Show me.", attachments } });
  await rests(server, id);
  return id as string;
}

async function save(page: Page, control: Locator) {
  const [file] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return { name: file.suggestedFilename(), bytes: fs.readFileSync(await file.path()) };
}

test("a reply's chart, workbook, PDF and table can be read and taken away", async ({
  page,
  skein,
}) => {
  const rows = Array.from({ length: 3_000 }, (_, at) => [at % 3 ? "North" : "South", at]);
  const encoding = { x: { field: "region" }, y: { field: "sales", aggregate: "sum" } };
  skein.play(() =>
    [
      chart({ title: "By region", data: { url: "sales.xlsx" }, mark: "bar", encoding }),
      chart({ data: { url: "https://data.example/a.csv" }, mark: "bar", encoding }),
      "| Region | Sales |\n|-|-|\n| North | 3,000,000 |",
      "[Workbook](sales.xlsx) and [terms](terms.pdf)",
    ].join("\n\n"),
  );
  const id = await chatWith(skein.server, {
    "sales.xlsx": await xlsxOf({ Sales: [["region", "sales"], ...rows], Notes: [["Draft"]] }),
    "terms.pdf": pdfOf(["First page", "Second page"]),
  });
  await page.goto(`/s/${id}`);
  const reply = page.getByRole("article", { name: "Agent" }).last();
  const plot = reply.getByRole("figure", { name: "By region" });
  await plot.press("ArrowRight");
  await expect(plot.getByRole("status")).toHaveText("region South Sum of sales 1,498,500");
  await plot.getByLabel(/^region: North/).hover();
  await expect(plot.getByRole("status")).toHaveText("region North Sum of sales 3,000,000");
  await expect(reply.getByRole("note")).toContainText("A chart fetches nothing");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(plot.locator("svg > rect")).toHaveAttribute("fill", "#1b1b1e");
  await expectAccessible(page);

  await reply.getByRole("button", { name: "Download this chart" }).click();
  const png = await save(page, page.getByRole("menuitem", { name: /PNG/ }));
  expect([png.name, png.bytes.readUInt32BE(16)]).toEqual(["By region.png", 1440]);
  await reply.getByRole("table").hover();
  await reply.getByRole("button", { name: "Download this table" }).click();
  const book = await save(page, page.getByRole("menuitem", { name: /XLSX/ }));
  expect(book.name).toBe("Region, Sales.xlsx");
  const word = await save(page, button(page, "Download as DOCX").last());
  expect(word.name).toBe("Sales.docx");
  expect(word.bytes.includes(".png")).toBe(true);

  const preview = page.getByRole("dialog");
  await reply.getByRole("link", { name: "Workbook" }).click();
  await preview.getByRole("region", { name: "Rows of Sales" }).press("End");
  await expect(preview.getByRole("row").last()).toHaveText("3001North2999");
  await expectAccessible(page);
  await preview.getByRole("tab", { name: "Notes" }).click();
  await expect(preview.getByRole("table")).toContainText("Draft");
  await page.keyboard.press("Escape");
  await reply.getByRole("link", { name: "terms" }).click();
  await expect(preview.getByRole("img", { name: "Page 1 of 2" })).not.toHaveJSProperty(
    "naturalWidth",
    0,
  );
  await preview.getByRole("tab", { name: "Text" }).click();
  await expect(preview.locator("pre")).toContainText("Second page");
});

test("a shared page draws a chart, and runs HTML that reaches nothing", async ({
  browser,
  skein,
}) => {
  const heard: string[] = [];
  const tcp = createServer((socket) => void (heard.push("TCP"), socket.destroy())).listen(
    0,
    "127.0.0.1",
  );
  const udp = createSocket("udp4", () => heard.push("UDP")).bind(0, "127.0.0.1");
  await Promise.all([once(tcp, "listening"), once(udp, "listening")]);
  const outside = `http://127.0.0.1:${(tcp.address() as AddressInfo).port}/`;
  const html = `<!doctype html>
    <link rel=preconnect href=${outside}><link rel=prefetch href=${outside}><img src=${outside}>
    <a href=${outside}>Link</a> <form action=${outside}><button>Send</button></form>
    <button onclick="location = '${outside}'">Leave</button>
    <p></p>
    <script>
      const tries = {
        cookie: () => document.cookie,
        fetch: () => fetch("${outside}", { mode: "no-cors" }),
        own: () => fetch("${skein.server.url}/api/health", { mode: "no-cors" }),
        page: () => (top.location = "${outside}"),
        popup: () => open("${outside}").closed,
        call: () => new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:${udp.address().port}" }] }),
        sum: () => 1 + 1,
      };
      Promise.all(Object.entries(tries).map(([name, run]) => Promise.resolve().then(run).then(() => name, () => "")))
        .then((worked) => (document.querySelector("p").textContent = "Worked: " + worked.join("")));
    </script>`;
  const encoding = { theta: { field: "sales", type: "quantitative" }, color: { field: "region" } };
  skein.play(
    () =>
      `${chart({ data: { url: "a.csv" }, mark: "arc", encoding })}\n\n[Page](page.html)\n\n${chart({ title: "Pay", data: { url: "b.csv" }, mark: "arc", encoding })}`,
  );
  const id = await chatWith(skein.server, {
    "a.csv": "region;sales\nSüd;1,5\n",
    "b.csv": "region,sales\nNorth,1\n",
    "page.html": html,
  });
  const terms = { audience: "public", files: ["a.csv", "page.html"] };
  const { url } = await skein.server.json(`/api/sessions/${id}/shares`, { body: terms });

  const visitor = await browser.newPage();
  try {
    await visitor.goto(url);
    await visitor.getByRole("figure").press("ArrowRight");
    await expect(visitor.getByRole("figure").getByRole("status")).toHaveText(
      "sales 1.5 region Süd",
    );
    await expect(visitor.getByText("Pay (its data is not shared)")).toBeVisible();
    const holder = visitor.getByTitle("page.html").and(visitor.locator("iframe")).contentFrame();
    const inner = holder.locator("iframe").contentFrame();
    for (const way of ["Send", "Leave"]) {
      await visitor.getByRole("link", { name: "Page" }).click();
      await expect(inner.locator("p")).toHaveText("Worked: sum");
      await inner.getByRole("link").click();
      await inner.getByRole("button", { name: way }).click();
      await expect(holder.locator("p")).toContainText("was stopped");
      await button(visitor, "Close").click();
    }
    expect([visitor.url(), heard]).toEqual([url, []]);
  } finally {
    await visitor.close();
    tcp.close();
    udp.close();
  }
});
