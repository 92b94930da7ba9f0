import sharp from "sharp";
import { expect, test } from "vitest";
import { drawnPdf, japanesePdf, pdfOf } from "@/e2e/support/documents";
import { read, reader, signal, textOf } from "./formats";

const at = (x: number, y: number, text: string, size = 10) =>
  `BT /F ${size} Tf ${x} ${y} Td (${text}) Tj ET\n`;
const linesOf = async (drawing: string, page = "") =>
  (await textOf(drawnPdf([{ drawing, page }]))).split("\n").slice(1);
/** One red pixel, stretched over a box. */
const image = (box: string) => `q ${box} cm BI /W 1 /H 1 /CS /RGB /BPC 8 /F /AHx ID ff0000> EI Q\n`;
const FULL_PAGE = image("612 0 0 792 0 0");

test("each page is named, and its text is read through the character map of its font", async () => {
  expect(await read(pdfOf(["One", "Two"]))).toEqual({
    format: "pdf",
    text: "[Page 1]\nOne\n\n[Page 2]\nTwo\n",
    leftOut: [],
    pages: 2,
    scannedPages: [],
  });
  expect(await textOf(japanesePdf())).toBe("[Page 1]\n日本");
  const vertical = japanesePdf().toString().replace("RKSJ-H", "RKSJ-V");
  expect(await textOf(vertical)).toBe("[Page 1]\n日本");
});

test("a value stays under its heading, in whatever order the cells were drawn", async () => {
  const cells = [
    [at(72, 700, "Item"), at(300, 700, "Debit"), at(400, 700, "Credit")],
    [at(72, 686, "Rent"), at(306, 686, "500"), ""],
    [at(72, 672, "Refund"), "", at(410, 672, "500")],
  ];
  const byColumn = [0, 1, 2].flatMap((x) => cells.map((row) => row[x]));
  for (const drawn of [cells.flat(), byColumn]) {
    expect(await linesOf(drawn.join(""))).toEqual([
      "Item    Debit  Credit",
      "Rent    500",
      "Refund         500",
    ]);
  }
});

test("two columns of prose are read one after the other", async () => {
  const column = (side: string) =>
    [1, 2, 3, 4].map((line) => `This is line ${line} of the ${side} column`);
  const drawn = (x: number, side: string) =>
    column(side).map((text, line) => at(x, 700 - 12 * line, text));
  expect(await linesOf([...drawn(72, "left"), ...drawn(320, "right")].join(""))).toEqual([
    ...column("left"),
    "",
    ...column("right"),
  ]);
});

test("raised digits and struck-out words are marked, but not underlined or overprinted ones", async () => {
  const drawing = [
    at(72, 700, "10") + at(83.2, 704, "6", 6),
    `${at(72, 686, "3060 days")} 72 689 m 83.1 689 l S\n`,
    `${at(72, 672, "Signed")} 72 671 m 103 671 l S\n`,
    at(72, 658, "Bold") + at(72.3, 658, "Bold"),
  ];
  expect(await linesOf(drawing.join(""))).toEqual(["10⁶", "~~30~~60 days", "Signed", "Bold"]);
});

test("a line that runs past the words, or outlines a letter, strikes nothing", async () => {
  const grid = `${at(72, 700, "Revenue")} 20 703 m 500 703 l S\n`;
  const outline = `${at(72, 680, "HE")} 72 680 m 72 683 l 79 683 l 79 687 l S`;
  expect(await linesOf(grid + outline)).toEqual(["Revenue", "", "HE"]);
});

test("text that is turned is read along its own lines", async () => {
  const turned = `q 0 1 -1 0 612 0 cm ${at(72, 500, "Total") + at(300, 500, "7") + at(72, 486, "Tax")} Q`;
  expect(await linesOf(turned, "/Rotate 90")).toEqual(["Total  7", "Tax"]);
});

test("a form's values lie beside their labels, and links and comments follow the page", async () => {
  const annotations = [
    "/Subtype /Widget /FT /Tx /T (name) /V (Müller) /Rect [150 696 250 710]".replace("ü", "\\374"),
    "/Subtype /Widget /FT /Btn /T (agreed) /V /Yes /AS /Yes /AP << /N << /Yes 3 0 R >> >> /Rect [150 684 160 694]",
    "/Subtype /Link /A << /S /URI /URI (https://example.com/terms) >> /Rect [300 300 310 310]",
    "/Subtype /Text /T (Reviewer) /Contents (Too high) /Rect [0 0 9 9]",
  ];
  const page = `/Annots [${annotations.map((one) => `<< /Type /Annot ${one} >>`).join(" ")}]`;
  expect(await linesOf(at(72, 700, "Name") + at(72, 686, "Agreed"), page)).toEqual([
    "Name    [name: Müller]",
    "Agreed  [x]",
    "[Link: https://example.com/terms]",
    "[Comment by Reviewer: Too high]",
  ]);
});

test("scans and pictures are named, but a blank page is neither", async () => {
  const drawings = [
    FULL_PAGE,
    FULL_PAGE + at(9, 9, "Fax 2"),
    "",
    image("300 0 0 300 72 72") + at(72, 700, "Figure"),
  ];
  expect(await read(drawnPdf(drawings.map((drawing) => ({ drawing }))))).toMatchObject({
    scannedPages: [1, 2],
    leftOut: [
      "The text lacks what is on pages 1 to 2, which are scans or pictures.",
      "The pictures and drawings on page 4 are left out of the text.",
    ],
  });
});

test("any page is drawn, at one size however large it is", async () => {
  const pdf = drawnPdf([
    { drawing: "" },
    { drawing: image("9000 0 0 9000 0 0"), page: "/MediaBox [0 0 9000 9000]" },
  ]);
  const { bytes, pages } = await reader.picture(pdf, 2, signal);
  const { width, format } = await sharp(bytes).metadata();
  const [red, green] = (await sharp(bytes).stats()).channels.map(({ mean }) => Math.round(mean));
  expect({ pages, format, width, red, green }).toEqual({
    pages: 2,
    format: "png",
    width: 1_568,
    red: 255,
    green: 0,
  });
  await expect(reader.picture(pdf, 3, signal)).rejects.toThrow(
    "It has 2 pages, so there is no page 3.",
  );
});
