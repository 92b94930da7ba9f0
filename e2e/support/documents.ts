import {
  BlobReader,
  Uint8ArrayWriter,
  ZipWriter,
  type ZipWriterAddDataOptions,
} from "@zip.js/zip.js";
import { writeXlsx, type CellValue } from "hucre/xlsx";

/** Strings become UTF-8 files. */
export async function zipOf(
  files: Record<string, string | Uint8Array<ArrayBuffer>>,
  options?: ZipWriterAddDataOptions,
) {
  const zip = new ZipWriter(new Uint8ArrayWriter(), {
    useWebWorkers: false,
    dataDescriptor: false,
  });
  for (const [name, content] of Object.entries(files)) {
    await zip.add(name, new BlobReader(new Blob([content])), options);
  }
  return Buffer.from(await zip.close());
}

const HELVETICA = "/Subtype /Type1 /BaseFont /Helvetica";

/** One page for each text. An empty text makes a page with none, as a scan has. */
export function pdfOf(pages: string[], trailer = "", font = HELVETICA) {
  const drawingOf = (text: string) =>
    text ? `BT /F 12 Tf 72 720 Td (${text}) Tj ET` : "0 0 99 99 re f";
  return drawnPdf(
    pages.map((text) => ({ drawing: drawingOf(text) })),
    trailer,
    font,
  );
}

/** `drawing` is a page's operators, with the font `/F`, and `page` has more of its entries. */
export function drawnPdf(
  pages: { drawing: string; page?: string }[],
  trailer = "",
  font = HELVETICA,
) {
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${4 + 2 * at} 0 R`).join(" ")}] >>`,
    `<< /Type /Font ${font} >>`,
    ...pages.flatMap(({ drawing, page = "" }, at) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${5 + 2 * at} 0 R /Resources << /Font << /F 3 0 R >> >> ${page} >>`,
      `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
    ]),
  ];
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF`;
  return Buffer.from(file + table + end);
}

/** It says 日本 in Shift JIS, which PDF.js can read only with its character maps. */
export function japanesePdf() {
  const system = "/CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >>";
  const descriptor = "/FontDescriptor << /FontName /Mincho /Flags 4 >>";
  const glyphs = `<< /Type /Font /Subtype /CIDFontType0 /BaseFont /Mincho ${system} ${descriptor} >>`;
  const font = `/Subtype /Type0 /BaseFont /Mincho /Encoding /90ms-RKSJ-H /DescendantFonts [${glyphs}]`;
  return pdfOf([String.raw`\223\372\226\173`], "", font);
}

const OFFICE = "http://schemas.openxmlformats.org";

/** A string is a paragraph, and an array is a table's rows. */
export function docxOf(...blocks: (string | string[][])[]) {
  const paragraph = (text: string) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;
  const row = (cells: string[]) =>
    `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join("")}</w:tr>`;
  const body = blocks.map((block) =>
    typeof block === "string" ? paragraph(block) : `<w:tbl>${block.map(row).join("")}</w:tbl>`,
  );
  return zipOf({
    "word/document.xml": `<w:document xmlns:w="${OFFICE}/wordprocessingml/2006/main"><w:body>${body.join("")}</w:body></w:document>`,
  });
}

interface RawCell {
  t: string;
  v?: unknown;
  /** Its number format. */
  z?: string;
  /** Its formula. */
  f?: string;
}

const CELL_ERRORS: Record<number, string> = { 7: "#DIV/0!" };

function cellOf(given: unknown) {
  const { t, v = null, z, f } = (typeof given === "object" ? given : { v: given }) as RawCell;
  const value = (t === "e" ? CELL_ERRORS[v as number] : v) as CellValue;
  return { value, formula: f, style: { numFmt: z } };
}

/** Each sheet's rows hold values, or cells such as `{ t: "n", v: 0.5, z: "0%" }`. */
export async function xlsxOf(book: Record<string, unknown[][]>): Promise<Buffer> {
  const sheets = Object.entries(book).map(([name, rows]) => ({
    name,
    rows: rows.map((row) => row.map(() => null)),
    cells: new Map(
      rows.flatMap((row, y) => row.map((one, x) => [`${y},${x}`, cellOf(one)] as const)),
    ),
  }));
  return Buffer.from(await writeXlsx({ sheets }));
}

/** A folder as the upload route takes it. */
export function formOf(files: [path: string, content: string | Uint8Array][]) {
  const form = new FormData();
  for (const [path, content] of files) form.append("file", new Blob([content as BlobPart]), path);
  return form;
}
