import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { docxOf, japanesePdf, pdfOf, xlsxOf, zipOf } from "@/e2e/support/documents";
import { PNG } from "@/e2e/support/files";
import { ROOT } from "@/e2e/support/process";
import { unzip } from "@/lib/platform/common/attachments/zip";
import { nodeIntake } from "@/lib/platform/node/attachments/intake";
import { client, file, prepare } from "./support";

const textOf = async (name: string, content: Uint8Array) =>
  (await prepare(file(name, content))).contents[".txt"];

describe("a document's text", () => {
  test("of a PDF names each page, and the pages that have none are reported", async () => {
    const { contents, warning } = await prepare(file("a.PDF", pdfOf(["One", "", "Three"])));
    expect(contents[".txt"]).toBe("[Page 1]\nOne\n\n[Page 2]\n\n\n[Page 3]\nThree\n");
    expect(warning).toMatch(/no text on 1 page \(2\)/);
  });

  test("of a PDF is read through the character map that its font names", async () => {
    expect(await textOf("a.pdf", japanesePdf())).toBe("[Page 1]\n日本\n");
  });

  test("of a DOCX keeps its words unescaped, and each table row on a line", async () => {
    const table = [
      ["Item", "Note", "Cost"],
      ["Tea", "", "3"],
    ];
    expect(await textOf("a.docx", await docxOf("1. net_total * 2 für €5", table))).toBe(
      "1. net_total * 2 für €5\n\n| Item | Note | Cost |\n| Tea |  | 3 |\n",
    );
  });

  test("of an XLSX has every sheet, with dates and numbers as they are shown", async () => {
    const shown = (v: number, z: string) => ({ t: "n", v, z });
    const book = await xlsxOf({
      Sales: [
        ["Day", "Sum", "Share", "Code"],
        [
          shown(45352, "d mmm yyyy"),
          shown(1234.5, "#,##0.00"),
          shown(0.256, "0.0%"),
          shown(42, "00000"),
        ],
        [],
        [shown(45352, "m/d/yy"), 4006381333931, { t: "n", f: "1+1" }, { t: "e", v: 7 }],
      ],
      "Über uns": [["two\nlines"]],
    });
    expect(await textOf("a.xlsx", book)).toBe(
      [
        '[Sheet "Sales"]',
        "Day,Sum,Share,Code",
        '1 Mar 2024,"1,234.50",25.6%,00042',
        "2024-03-01,4006381333931,=1+1,#DIV/0!",
        "",
        '[Sheet "Über uns"]',
        '"two\nlines"\n',
      ].join("\n"),
    );
  });

  test.each(["a.xlsx", "a.xlsm"])("of %s passes over sheets that are charts", async (name) => {
    const { files } = await unzip(await xlsxOf({ Pie: [], Sales: [["North", 7]], Bars: [] }));
    const parts = Object.fromEntries([...files].map(([path, part]) => [path, Buffer.from(part)]));
    const links = "xl/_rels/workbook.xml.rels";
    const charted = String(parts[links]).replaceAll(
      /worksheet(" Target="worksheets\/sheet[13])/g,
      "chartsheet$1",
    );
    expect(await textOf(name, await zipOf({ ...parts, [links]: charted }))).toBe(
      [
        '[Sheet "Sales"]\nNorth,7\n',
        '[Sheet "Pie" has no cells to read. It may be a chart.]\n',
        '[Sheet "Bars" has no cells to read. It may be a chart.]\n',
      ].join("\n"),
    );
  });

  test.each([
    ["UTF-16", Buffer.from("\uFEFFname;city\r\nRenée;Besançon\r\n", "utf16le")],
    ["UTF-8 with padding", Buffer.from("name;city\r\nRenée\0;Besançon\r\n")],
    ["Latin-1", Buffer.from("name;city\r\nRenée;Besançon\r\n", "latin1")],
  ])("of a CSV in %s is UTF-8", async (_, bytes) => {
    expect(await textOf("a.csv", bytes)).toBe("name;city\r\nRenée;Besançon\r\n");
  });

  test("is not made for UTF-8, which the tools read as it is", async () => {
    const { contents, warning } = await prepare(file("a.csv", "\uFEFFa,é\r\n"));
    expect([contents, warning]).toEqual([{ "": "\uFEFFa,é\r\n" }, undefined]);
  });
});

describe("a file that cannot be read is kept, with the cause", async () => {
  const key = `<${"ab".repeat(32)}>`;
  const lock = `/ID [${key} ${key}] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`;
  test.each([
    ["scan.pdf", pdfOf([""]), /may be a scan/],
    ["locked.pdf", pdfOf(["Secret"], lock), /needs a password/],
    ["cut.pdf", pdfOf(["Text"]).subarray(0, 60), /damaged, or is not PDF/],
    ["locked.xlsx", Buffer.from("d0cf11e0a1b11ae10000", "hex"), /needs a password/],
    ["text.xlsx", Buffer.from("a,b"), /damaged, or is not XLSX/],
    ["other.docx", await zipOf({ a: "b" }), /damaged, or is not DOCX/],
    ["empty.docx", Buffer.alloc(0), /damaged/],
    ["cut.png", PNG.subarray(0, 30), /image is damaged/],
    ["program", Buffer.from([127, 0, 1]), /cannot read this kind/],
  ])("%s", async (name, bytes, cause) => {
    const { kind, contents, warning } = await prepare(file(name, bytes));
    expect([kind, contents]).toEqual(["file", { "": bytes.toString() }]);
    expect(warning).toMatch(cause);
  });

  test("a sheet that reaches too far is not called damaged", async () => {
    const rows = [Array<number>(5_000).fill(1), ...Array.from({ length: 5_000 }, () => [1])];
    const { warning } = await prepare(file("a.xlsx", await xlsxOf({ Far: rows })));
    expect(warning).toMatch(/more than 20 million cells/);
  });

  test.each([
    [{ ms: 0, growthBytes: Infinity }, /took more than/],
    [{ ms: 60_000, growthBytes: -Infinity }, /too much memory/],
  ])("a reader past its limits is ended: %o", async (limits, cause) => {
    const long = await docxOf(...Array<string>(20_000).fill("Words"));
    const { hasText, warning } = await prepare(
      file("a.docx", long),
      nodeIntake(ROOT, client, limits),
    );
    expect([hasText, warning]).toEqual([false, expect.stringMatching(cause)]);
  });
});

describe("an image", () => {
  const blank = (width: number, height: number) =>
    sharp({ create: { width, height, channels: 3, background: "red" } });

  test.each(["png", "jpeg", "gif", "webp"] as const)("is told by its bytes: %s", async (format) => {
    const bytes = await blank(8, 8).toFormat(format).toBuffer();
    const { kind, picture } = await prepare(file("picture.pdf", bytes));
    expect([kind, bytes.equals(picture!)]).toEqual(["image", true]);
  });

  test("that is a large photo is shown small and upright, and kept whole", async () => {
    const photo = await blank(3000, 1000).withMetadata({ orientation: 6 }).jpeg().toBuffer();
    const { picture, size } = await prepare(file("photo.jpg", photo));
    expect(await sharp(picture).metadata()).toMatchObject({ width: 667, height: 2000 });
    expect(size).toBe(photo.length);
  });
});
