import { expect, test } from "vitest";
import { docxOf, pdfOf, xlsxOf, zipOf } from "@/e2e/support/documents";
import { writeStreams } from "@/lib/platform/common/documents/compound-file";
import { contract, read, reader, saved, signal, textOf } from "./formats";

const key = `<${"ab".repeat(32)}>`;
const PDF_LOCK = `/ID [${key} ${key}] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`;

/** The zip with another size stated for its last part. */
function stating(size: number, zip: Buffer) {
  const changed = Buffer.from(zip);
  changed.writeUInt32LE(size, zip.lastIndexOf("PK\x01\x02", undefined, "latin1") + 24);
  changed.writeUInt32LE(size, zip.lastIndexOf("PK\x03\x04", undefined, "latin1") + 22);
  return changed;
}
const padded = await docxOf(" ".repeat(1_000_000));
const half = (bytes: Buffer) => bytes.subarray(0, bytes.length / 2);

test.each([
  ["a cut PDF", pdfOf(["Text"]).subarray(0, 60), /is damaged/],
  ["a cut DOCX", half(await contract()), /is damaged/],
  ["a cut DOC", half(saved("contract.doc.gz")), /is damaged/],
  ["a cut XLSX", half(await xlsxOf({ A: [[1]] })), /is damaged/],
  ["a PDF with a password", pdfOf(["Secret"], PDF_LOCK), /needs a password/],
  [
    "a DOCX with a password",
    writeStreams({ EncryptedPackage: Buffer.from("…") }),
    /needs a password/,
  ],
  [
    "an ODT with a password",
    await zipOf({
      mimetype: "application/vnd.oasis.opendocument.text",
      "META-INF/manifest.xml": "<manifest:encryption-data/>",
    }),
    /needs a password/,
  ],
  [
    "an EPUB with DRM",
    await zipOf({
      "META-INF/container.xml": "",
      "META-INF/encryption.xml": '<CipherReference URI="a.xhtml"/>',
    }),
    /DRM/,
  ],
  ["a DOC from Word 95", writeStreams({ WordDocument: Buffer.from("dca5", "hex") }), /Word 95/],
  [
    "a DOCX that unpacks to too much",
    stating(31_000_000, padded),
    /unpacks to 31 MB, and the limit for reading is 30 MB/,
  ],
  ["a DOCX that understates its size", stating(1_000, padded), /is damaged/],
  [
    "a DOCX that nests too deeply",
    await docxOf(`${"<a>".repeat(300)}${"</a>".repeat(300)}`),
    /nests too deeply/,
  ],
])("%s is refused with the cause", async (_, bytes, cause) => {
  await expect(read(bytes)).rejects.toMatchObject({
    status: expect.any(Number),
    message: expect.stringMatching(cause),
  });
});

test("a small file whose text would be too long is refused", async () => {
  // A workbook stores a repeated text once.
  const rows = Array.from({ length: 1_000 }, () => ["x".repeat(30_000)]);
  await expect(read(await xlsxOf({ A: rows }))).rejects.toThrow(/has a text of 30 MB/);
});

test("a workbook's size is checked before it is unpacked", async () => {
  const book = await xlsxOf({ Sales: [["North", 7]] });
  expect((await reader.workbook(book, signal)).sheets[0].rows).toEqual([["North", 7]]);
  await expect(reader.workbook(stating(900_000_000, book), signal)).rejects.toThrow(
    /unpacks to 900 MB/,
  );
});

test("a zip that holds no document, whole or cut, is not refused", async () => {
  const zip = await zipOf({ "notes/a.txt": "Text", "notes/b.docx": await contract() });
  expect([await read(zip), await read(half(zip))]).toEqual([null, null]);
});

test("the file after one that ended its worker is read", async () => {
  const abyss = await docxOf(`${"<a>".repeat(20_000)}${"</a>".repeat(20_000)}`);
  await expect(read(abyss)).rejects.toThrow("It is damaged, or reading it needs too much memory.");
  expect(await textOf(await docxOf("Next"))).toBe("Next");
});
