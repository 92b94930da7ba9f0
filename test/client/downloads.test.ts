import { TextWriter, BlobReader, ZipReader } from "@zip.js/zip.js";
import { expect, test } from "vitest";
import { PNG } from "@/e2e/support/files";
import { writeDocx } from "@/lib/client/downloads/docx";
import { resultMarkdown } from "@/lib/client/downloads/result-markdown";
import { tableFile } from "@/lib/client/downloads/table-files";
import { decodeEntities } from "@/lib/client/markdown/entities";
import { displayText } from "@/lib/tables/cell-text";
import { readWorkbook } from "@/lib/tables/read";
import { valueOf } from "@/lib/tables/workbook";
import { lexMarkdown } from "@/lib/util/markdown/lex";
import { documentReader } from "../workspace/open";

const [table] = lexMarkdown(`\
| Name | Code | Sales | Growth | Since | Unclear |
|-|-|-|-|-|-|
| **R&amp;D** | 007 | $1,200.50 | +5% | 2025-03-01 | 03/04/2025 |
| =1+1 | 010 | -$30.00 | n/a | 2025-04-01 | 05/04/2025 |`) as any;

test("a table's workbook has real numbers and dates, and what is text or unclear stays text", async () => {
  const file = await tableFile(table, "xlsx");
  expect(file.name).toBe("Name, Code, Sales.xlsx");
  const [, ...rows] = (await readWorkbook(new Uint8Array(await file.arrayBuffer()))).sheets[0].rows;
  expect(rows.map((row) => row.map(valueOf))).toEqual([
    ["R&D", "007", 1200.5, 0.05, 45_717, "03/04/2025"],
    ["=1+1", "010", -30, "n/a", 45_748, "05/04/2025"],
  ]);
  expect(rows[0].slice(2, 5).map(displayText)).toEqual(["$1,200.50", "5%", "2025-03-01"]);
});

test.each([
  ["1,200 | 1.200", [1200, "1.200"]],
  ["$12,500 | x", [12_500, "x"]],
  ["1,200 | 0,5", [1.2, 0.5]],
])("a table's %s is %j in its workbook", async (row, expected) => {
  const file = await tableFile(lexMarkdown(`a | b\n-|-\n${row}`)[0] as any, "xlsx");
  const { sheets } = await readWorkbook(new Uint8Array(await file.arrayBuffer()));
  expect(sheets[0].rows[1].map(valueOf)).toEqual(expected);
});

test("a result with fields becomes a DOCX in which its strings stay as they are", async () => {
  const odd = String.raw`1. *a* _b_ $x$ \(y\) <i> &amp; [c](d) | www.e.example`;
  const result = { rows: [{ name: odd, n: -1 }, { n: 2 }], odd, tags: ["# x"], chart: "**Bold**" };
  const text = resultMarkdown(result, (value) => value === "**Bold**");
  const none = async () => undefined;
  const file = await writeDocx(text, "Result", { image: none, chart: none });
  const entries = await new ZipReader(new BlobReader(file)).getEntries();
  const body: any = entries.find(({ filename }) => filename === "word/document.xml");
  const xml: string = await body.getData(new TextWriter());
  const lines = xml.split("</w:p>").map((part) => decodeEntities(part.replace(/<[^>]*>/g, "")));
  expect(lines.filter(Boolean)).toEqual([
    `odd: ${odd}`,
    "rows",
    "name",
    "n",
    odd,
    "-1",
    "2",
    "tags",
    "# x",
    "chart",
    "Bold",
  ]);
  expect(xml.match(/<w:tr>/g)).toHaveLength(3);
});

test("a table's CSV is as it was written, but runs no formula", async () => {
  expect((await (await tableFile(table, "csv")).text()).split("\r\n").slice(1)).toEqual([
    'R&D,007,"$1,200.50",+5%,2025-03-01,03/04/2025',
    "'=1+1,010,-$30.00,n/a,2025-04-01,05/04/2025",
    "",
  ]);
});

test("a DOCX keeps a reply's structure, and holds only the pictures that it is given", async () => {
  const png = { bytes: new Uint8Array(PNG).buffer, width: 1, height: 1 };
  const text = [
    "# Sales \u0007& costs",
    "3. Third, with **bold** and [a link](https://a.example/?a=1&b=2)\n   - inside\n4. Fourth",
    "| a | b |\n|-|-:|\n| x | 1 |",
    "![Own](own.png) ![Far](https://far.example/a.png) [run](javascript:alert(1)) $x^2$",
    "```vega-lite\ngood\n```\n\n```vega-lite\nbroken\n```",
  ].join("\n\n");
  const file = await writeDocx(text, "Report", {
    image: async (address) => (address === "own.png" ? png : undefined),
    chart: async (source) => (source === "good" ? png : undefined),
  });

  const bytes = new Uint8Array(await file.arrayBuffer());
  const read = (await documentReader.read(bytes, new AbortController().signal))!.text;
  for (const part of [
    /# \W*Sales & costs/,
    /3\. Third, with \*\*bold/,
    /4\. Fourth/,
    /\| x \| 1 \|/,
    /Image: Far/,
    /Chart \(not drawn\)/,
  ]) {
    expect(read).toMatch(part);
  }
  const entries = await new ZipReader(new BlobReader(file)).getEntries();
  const xml = (name: string) =>
    (entries.find(({ filename }) => filename === name) as any).getData(new TextWriter());
  const body = await xml("word/document.xml");
  expect(body.match(/<w:drawing>/g)).toHaveLength(2);
  expect(body).toContain("<m:sSup>");
  const outside = (await xml("word/_rels/document.xml.rels")).match(/Target="[^"]*:[^"]*"/g);
  expect(outside).toEqual(['Target="https://a.example/?a=1&amp;b=2"']);
});
