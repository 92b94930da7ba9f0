import { TextWriter, BlobReader, ZipReader } from "@zip.js/zip.js";
import { expect, test } from "vitest";
import { PNG } from "@/e2e/support/files";
import { writeDocx } from "@/lib/client/downloads/docx";
import { tableFile } from "@/lib/client/downloads/table-files";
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
    /broken/,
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
