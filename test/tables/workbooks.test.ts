import * as SheetJS from "@e965/xlsx";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { displayText } from "@/lib/tables/cell-text";
import { readWorkbook } from "@/lib/tables/read";
import { workbookText } from "@/lib/tables/text";
import { appendColumns, sheetOfRecords, writeCsv } from "@/lib/tables/write";
import { writeXlsx } from "@/lib/tables/write-xlsx";
import { open } from "./support";

const textOf = async (bytes) => workbookText(await readWorkbook(bytes));

test.each([
  [-50, "#,##0;[Red]#,##0", "-50", "-50"],
  [123456789012.75, undefined, "123456789012.75", "123456789012.75"],
  [1250000, "#,##0,", "1250000", "1,250"],
  [1250000, '$0.0,,"M"', "$1250000", "$1.3M"],
  [0.1249, "0%", "12.49%", "12%"],
  [-1234.567, "$#,##0.00_);($#,##0.00)", "-$1234.567", "($1,234.57)"],
  [9.5, '0.00 "kg"', "9.5 kg", "9.50 kg"],
  [42, "00000", "00042", "00042"],
  [0.1 + 0.2, undefined, "0.3", "0.3"],
  [45352, "mmm yy", "2024-03-01", "Mar 24"],
  [45352.5, "d/m/yyyy", "2024-03-01 12:00:00", "1/3/2024"],
  [0.75, "h:mm AM/PM", "18:00:00", "6:00 PM"],
  [1.5, "[h]:mm", "36:00:00", "36:00"],
])("%d in the format %s reads %s, and is shown as %s", async (value, format, read, shown) => {
  const book = await readWorkbook(await writeXlsx([{ name: "A", rows: [[{ value, format }]] }]));
  expect(workbookText(book)).toBe(`[Sheet "A"]\n${read}\n`);
  expect(displayText(book.sheets[0]!.rows[0]![0])).toBe(shown);
});

test("hidden sheets, links, comments and formulas without a value are read", async () => {
  const row = [
    { value: "Mail", link: "mailto:a@example.com" },
    { value: 5, comment: "A guess" },
    { value: null, formula: "1+1" },
  ];
  const sheets = [
    { name: "A", rows: [[], row] },
    { name: "B", hidden: true, rows: [["two\nlines"]] },
  ];
  expect(await textOf(await writeXlsx(sheets))).toBe(
    '[Sheet "A"]\n[Mail](mailto:a@example.com),5 [Comment: A guess],=1+1\n\n[Sheet "B", hidden]\n"two\nlines"\n',
  );
});

test.each(["xlsx", "xlsm", "xlsb", "xls", "ods", "xlml"])("%s is read", async (bookType) => {
  const day = { t: "n", v: 45352, z: "yyyy-mm-dd" };
  const book = SheetJS.utils.book_new(
    SheetJS.utils.aoa_to_sheet([["Report"], [], ["Name", "Day", "Sum"], ["Müller", day, -1.5]]),
  );
  const { rows } = await open(SheetJS.write(book, { type: "buffer", bookType }));
  expect(rows).toEqual([["Müller", "2024-03-01", -1.5]]);
});

test("nothing of a workbook is printed to the log", async () => {
  const book = SheetJS.utils.book_new(SheetJS.utils.aoa_to_sheet([[1]]), "A");
  const zip = SheetJS.CFB.read(SheetJS.write(book, { type: "buffer", bookType: "ods" }), {
    type: "buffer",
  });
  const style =
    '<number:number-style style:name="N9"><style:map style:condition="value()=7"/></number:number-style>';
  const xml = Buffer.from(SheetJS.CFB.find(zip, "content.xml").content).toString();
  SheetJS.CFB.utils.cfb_add(
    zip,
    "content.xml",
    Buffer.from(xml.replace("</office:automatic-styles>", `${style}$&`)),
  );
  const bytes = SheetJS.CFB.write(zip, { type: "buffer", fileType: "zip" });
  using printed = vi.spyOn(console, "error").mockImplementation(() => {});
  await readWorkbook(bytes);
  expect(printed).not.toHaveBeenCalled();
  SheetJS.read(bytes);
  expect(printed).toHaveBeenCalledOnce();
});

test("a workbook with too many cells is refused before they are parsed", async () => {
  const zip = SheetJS.CFB.read(await writeXlsx([{ name: "A", rows: [[1]] }]), { type: "array" });
  SheetJS.CFB.utils.cfb_add(
    zip,
    "/xl/worksheets/sheet1.xml",
    Buffer.from("<c></c>".repeat(4_000_001)),
  );
  const bytes = SheetJS.CFB.write(zip, { type: "buffer", fileType: "zip" });
  await expect(readWorkbook(bytes)).rejects.toThrow("more than 4,000,000 cells. Save the sheet");
});

test("a workbook that counts from 1904 has true dates and durations", async () => {
  const cells = ["yyyy-mm-dd", "[h]:mm"].map((z) => ({ t: "n", v: 1, z }));
  const book = SheetJS.utils.book_new(SheetJS.utils.aoa_to_sheet([cells]), "A");
  book.Workbook = { WBProps: { date1904: true } };
  expect(await textOf(SheetJS.write(book, { type: "buffer" }))).toContain("1904-01-02,24:00:00");
});

test("a merged label belongs to each of its rows, and numbers stored as text count", async () => {
  const rows = [
    ["Region", "Sum"],
    ["North", 1],
    [null, "2.5"],
    ["South", "n/a"],
  ];
  const merges = [{ top: 1, bottom: 2, left: 0, right: 0 }];
  expect((await open(await writeXlsx([{ name: "A", rows, merges }]))).rows).toEqual([
    ["North", 1],
    ["North", 2.5],
    ["South", null],
  ]);
});

test("a sheet is chosen by name, and the others are mentioned", async () => {
  const bytes = await writeXlsx(["A", "B"].map((name) => ({ name, rows: [["Name"], [name]] })));
  expect((await open(bytes)).table.notes).toEqual(['This is the sheet "A". It also has "B".']);
  expect((await open(bytes, "b")).rows).toEqual([["B"]]);
  await expect(open(bytes, "C")).rejects.toThrow('It has no sheet "C", only "A", "B".');
});

test("a cover sheet is passed over", async () => {
  const cover = { name: "Notes", rows: [["Exported by hand"], ["See the next sheet"]] };
  const bytes = await writeXlsx([
    cover,
    {
      name: "Data",
      rows: [
        ["A", "B"],
        [1, 2],
      ],
    },
  ]);
  expect((await open(bytes)).rows).toEqual([[1, 2]]);
});

test("records are written with real numbers and dates", async () => {
  const records = await open("Code,Day,Sum\n007,1 Mar 2024,$5\n");
  const { sheets } = await readWorkbook(await writeXlsx([sheetOfRecords("a/b", records)]));
  expect(sheets[0]!.name).toBe("a b");
  expect(sheets[0]!.rows[1]).toEqual(["007", { value: 45352, format: "yyyy-mm-dd" }, 5]);
});

test("any text comes back from an XLSX as that text", async () => {
  const texts = fc.sample(fc.string({ unit: "binary", minLength: 1 }), { seed: 1, numRuns: 200 });
  const rows = [...texts, "=1+1", " 007 ", "_x0041_", "#N/A", "a\nb", "\u0001"].map((t) => [t]);
  const { sheets } = await readWorkbook(await writeXlsx([{ name: "A", rows }]));
  expect(sheets[0]!.rows).toEqual(rows);
});

test("columns are appended to a CSV whose own cells stay as they were", async () => {
  const { workbook, table } = await open("Staff\r\nCode;Phone\r\n007;+49 30\r\n\r\n008;=A1\r\n");
  const { rows, width } = appendColumns(table, ["Note"], (y) =>
    table.rows.includes(y) ? ["=1+1"] : undefined,
  );
  expect(writeCsv(rows, workbook.dialect, (_, x) => x < width)).toBe(
    "\uFEFFStaff\r\nCode;Phone;Note\r\n007;+49 30;'=1+1\r\n\r\n008;=A1;'=1+1\r\n",
  );
});

test("struck-out and raised text is marked, and plain text before it is kept", async () => {
  const rows = [
    ["Terms", "Sum"],
    ["RICH", { value: 5, isStruck: true }],
  ];
  const zip = SheetJS.CFB.read(await writeXlsx([{ name: "A", rows }]), { type: "array" });
  const run = (style, text) => `<r><rPr>${style}</rPr><t>${text}</t></r>`;
  const raised = run('<vertAlign val="superscript"/>', 6);
  const rich = `<t>Für </t>${run("<strike/>", 30)}${run("", "60 of 10")}${raised}`;
  const strings = Buffer.from(SheetJS.CFB.find(zip, "sharedStrings.xml").content).toString();
  const add = (path, text) => SheetJS.CFB.utils.cfb_add(zip, path, Buffer.from(text));
  add("/xl/sharedStrings.xml", strings.replace("<t>RICH</t>", rich));
  add("xl/media/image1.png", "a");
  add("xl/vbaProject.bin", "a");

  const { workbook, table } = await open(SheetJS.CFB.write(zip, { fileType: "zip" }));
  expect(workbookText(workbook)).toContain("Für ~~30~~60 of 10^(6),~~5~~");
  expect(workbook.leftOut).toEqual(["Left out: 1 picture, macros."]);
  expect(table.notes).toEqual([expect.stringContaining("with struck-out cells: row 2 (")]);
});

test("a page that was exported as a workbook is read without guessing its dates", async () => {
  const cells = "<tr><th>Code</th><th>Day</th></tr><tr><td>007</td><td>13/02/2024</td></tr>";
  expect((await open(`<html><table>${cells}</table></html>`)).rows).toEqual([
    ["007", "2024-02-13"],
  ]);
});
