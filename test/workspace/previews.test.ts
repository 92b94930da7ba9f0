import iconv from "iconv-lite";
import sharp from "sharp";
import { expect, test } from "vitest";
import { docxOf, pdfOf, zipOf } from "@/e2e/support/documents";
import { PNG } from "@/e2e/support/files";
import { rowWindow } from "@/lib/client/files/row-window";
import { rasterTypeOf } from "@/lib/domain/files";
import { OPERATOR } from "@/lib/domain/principal";
import { writeXlsx } from "@/lib/tables/write-xlsx";
import { NAMESPACES, relationships } from "../documents/formats";
import { startWorkspace } from "./support";

async function open(files: Record<string, string | Uint8Array>) {
  const skein = await startWorkspace();
  skein.put(files);
  const { previews } = skein.engine();
  const { signal } = new AbortController();
  const of = (path: string) => ({ reader: OPERATOR, id: skein.chat.id, file: { path }, signal });
  return {
    describe: (path: string): Promise<any> => previews.describe(of(path)),
    picture: (path: string, page: number) => previews.picture(of(path), page),
    rows: async (path: string, sheet = 1, page = 1) =>
      (await previews.rows(of(path), sheet, page)).rows,
  };
}

test("a file is previewed by its content, whatever it is called", async () => {
  const book = await writeXlsx([{ name: "Q1", rows: [["a"], [1]] }]);
  const files = {
    "photo.txt": [PNG, { kind: "image" }],
    scan: [await sharp(PNG).tiff().toBuffer(), { kind: "pages", pages: 1 }],
    "a.docx": [
      pdfOf(["One", "Two"]),
      { kind: "pages", pages: 2, text: expect.stringMatching(/Two/) },
    ],
    "a.xlsx": [
      await docxOf("Dear Ada"),
      { kind: "document", text: expect.stringMatching(/Dear Ada/) },
    ],
    "book.bin": [book, { kind: "sheets" }],
    "book.csv": [book, { kind: "sheets", sheets: [{ name: "Q1" }] }],
    drawing: ['<?xml version="1.0"?><svg></svg>', { kind: "svg" }],
    page: ["<!DOCTYPE html><p>Hi", { kind: "html" }],
    "a.md": ["# Hi", { kind: "markdown", leftOut: [] }],
    "wide.txt": [iconv.encode("Müller", "utf-16"), { kind: "text", text: "Müller" }],
    "a.bin": [new Uint8Array([1, 0, 2]), { kind: "none", size: 3 }],
    "cut.pdf": ["%PDF-1.4\n1 0", { kind: "none", leftOut: [expect.stringMatching(/damaged/)] }],
    "misquoted.csv": ['a,b\n"1,2\n', { kind: "text" }],
    "long.txt": [
      "x".repeat(200_001),
      { leftOut: [expect.stringMatching(/first 200,000 characters/)] },
    ],
  } as const;
  const all = Object.entries(files);
  const { describe, picture } = await open(
    Object.fromEntries(all.map(([path, [bytes]]) => [path, bytes])),
  );
  for (const [path, [, expected]] of all)
    expect(await describe(path), path).toMatchObject(expected);
  expect(rasterTypeOf((await picture("a.docx", 2)).bytes)).toBeDefined();
});

test("a deck's slides are set apart", async () => {
  const slide = `<p:sld ${NAMESPACES}><p:cSld><p:spTree><p:sp><p:txBody><a:p><a:r><a:t>Hi</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>`;
  const deck = await zipOf({
    "[Content_Types].xml": "<Types/>",
    "ppt/presentation.xml": `<p:presentation ${NAMESPACES}><p:sldIdLst><p:sldId r:id="slide1"/><p:sldId r:id="slide2"/></p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": relationships({ slide1: "1.xml", slide2: "2.xml" }),
    "ppt/1.xml": slide,
    "ppt/2.xml": slide,
  });
  const { text } = await (await open({ deck })).describe("deck");
  expect(text.match(/.+/g)).toEqual(["_Slide 1_", "Hi", "---", "_Slide 2_", "Hi"]);
});

test("a workbook's sheets show their cells as a spreadsheet does", async () => {
  const cells = [{ value: 0.1249, format: "0%" }, { value: 45_717, format: "d mmm yyyy" }, "007"];
  const book = await writeXlsx([
    { name: "Rates", rows: [["Rate", "Since", "Code"], cells] },
    { name: "Old", hidden: true, rows: [["Report"], [], ["a", "b"], [1, 2]] },
    {
      name: "Bare",
      rows: [
        [7, 2],
        [3, 9],
      ],
    },
  ]);
  const { describe, rows } = await open({ "a.xlsx": book });
  expect((await describe("a.xlsx")).sheets).toMatchObject([
    { name: "Rates", rows: 2, header: 1 },
    { isHidden: true, header: 3, columns: [{ name: "a", chars: 1 }, { name: "b" }] },
    { header: 0, columns: [{ name: "A" }, { name: "B" }] },
  ]);
  expect((await rows("a.xlsx"))[1]).toEqual(["12%", "1 Mar 2025", "007"]);
  await expect(rows("a.xlsx", 4)).rejects.toThrow("It has only 3 sheets.");
});

test.each(["utf-8", "windows-1252", "utf-16"])(
  "a CSV in %s is paged by its rows, not its lines",
  async (encoding) => {
    const row = (at: number) => [`Müller ${at}`, 'größer;\r\nals "früher"', '5" breit'];
    const line = (at: number) => `Müller ${at};"größer;\r\nals ""früher""";5" breit\r\n`;
    const csv = `sep=;\r\nName;Notiz;Maß\r\n${Array.from({ length: 600 }, (_, at) => line(at)).join("")}`;
    const { describe, rows } = await open({ "a.csv": iconv.encode(csv, encoding) });
    expect((await describe("a.csv")).sheets).toMatchObject([
      { rows: 601, columns: [{ name: "Name" }, { name: "Notiz" }, { name: "Maß" }] },
    ]);
    expect(await rows("a.csv", 1, 3)).toEqual(
      Array.from({ length: 101 }, (_, at) => row(499 + at)),
    );
    expect(await rows("a.csv", 1, 4)).toEqual([]);
  },
);

test("the last of five million rows can be scrolled to, in a height that browsers allow", () => {
  const { height } = rowWindow(5e6, 28, { top: 0, height: 600 });
  expect(height).toBeLessThan(17e6);
  const { top, first, count } = rowWindow(5e6, 28, { top: height - 600, height: 600 });
  expect(first + count).toBe(5e6);
  expect(top + (count + 1) * 28).toBeCloseTo(height);
});
