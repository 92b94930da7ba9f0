import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text as streamText } from "node:stream/consumers";
import { encode } from "bmp-ts";
import iconv from "iconv-lite";
import sharp from "sharp";
import { expect, onTestFinished, test, vi } from "vitest";
import { docxOf, pdfOf, xlsxOf, zipOf } from "@/e2e/support/documents";
import { DecodedText } from "@/lib/tools/documents/decoded-text";
import { saved } from "../documents/formats";
import { call, done, labels } from "../engine/harness";
import { documentReader } from "./open";
import { startWorkspace } from "./support";

function countReadings() {
  const spy = vi.spyOn(documentReader, "read");
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.length;
}

const picturesIn = (request: { raw: string }) =>
  [...request.raw.matchAll(/data:image\/\w+;base64,([\w+/=]+)/g)].map(([, data]) =>
    Buffer.from(data!, "base64"),
  );

test("a document is read by its content, and anew once it has changed", async () => {
  const { text, put, sh } = await startWorkspace();
  put({ "a.txt": await docxOf("First draft"), "b.pdf": "Plain", c: await zipOf({ a: "b" }) });
  expect(await text("read_file", { path: "a.txt" })).toContain("1\tFirst draft");
  expect(await text("read_file", { path: "b.pdf" })).toBe("1\tPlain");
  expect(await text("read_file", { path: "c" })).toMatch(/binary file/);
  put({ next: await docxOf("Final draft") });
  await sh("mv next a.txt");
  expect(await text("search_files", { query: "draft" })).toBe("a.txt:1: Final draft");
});

test("children, later pages and searches share one reading of a workbook", async () => {
  const readings = countReadings();
  const { chat, put, model } = await startWorkspace(
    {},
    {
      chat: "Noted.",
      "*": ({ called }) =>
        [
          call("read_file", { path: "a.xlsx" }),
          call("read_file", { path: "a.xlsx", offset: 150, limit: 1 }),
          call("search_files", { query: "row 77$" }),
        ][called.length] ?? done("Read."),
    },
  );
  put({ "a.xlsx": await xlsxOf({ Rows: labels(200, "row ").map((row) => [row]) }) });
  await Promise.all(labels(8).map((name) => chat.start(name)));
  await chat.rests();
  const answers = model.requests().flatMap(({ toolAnswers }) => toolAnswers.slice(2));
  expect(answers).toEqual(Array(8).fill(expect.stringMatching(/^a\.xlsx:\d+: row 77$/)));
  expect(readings()).toBe(1);
});

test.each([
  ["Windows-1252", Buffer.from("Name;Preis\r\nM\xfcller;5 \x80\r\n", "latin1")],
  ["UTF-16", Buffer.from("\uFEFFName;Preis\r\nMüller;5 €\r\n", "utf16le")],
  ["big-endian UTF-16", Buffer.from("\uFEFFName;Preis\r\nMüller;5 €\r\n", "utf16le").swap16()],
  ["UTF-8 with padding", Buffer.from("Name;Preis\r\nMüller\0\0;5 €\r\n")],
])("text in %s is read, found and saved by its own name", async (_, bytes) => {
  const { text, put, onDisk } = await startWorkspace();
  put({ export: bytes });
  expect(await text("read_file", { path: "export" })).toMatch(/^1\tName;Preis\n2\tMüller;5 €/);
  expect(await text("search_files", { query: "Müller" })).toBe("export:2: Müller;5 €");
  await text("save_text", { path: "export", output: "utf8.csv" });
  expect(onDisk("utf8.csv")).toBe("Name;Preis\r\nMüller;5 €\r\n");
});

test("an encoding that shows only after megabytes is noticed, and said", async () => {
  const { text, put } = await startWorkspace();
  put({ "a.csv": Buffer.from(`${"Meier;Bonn\n".repeat(200_000)}M\xfcller;K\xf6ln\n`, "latin1") });
  expect(await text("read_file", { path: "a.csv", offset: 200_001 })).toMatch(
    /^200001\tMüller;Köln\n\[It is not UTF-8/,
  );
});

test("a scan is shown unasked, any page when asked, and a search names what it could not read", async () => {
  const { text, put, model } = await startWorkspace();
  put({
    "scan.pdf": pdfOf(Array(12).fill("")),
    "a.pdf": pdfOf(["One", "Two"]),
    cut: pdfOf([""]).subarray(0, 60),
  });
  const shown = () => picturesIn(model.requests().at(-1)!).length;
  expect(await text("read_file", { path: "a.pdf" })).toMatch(/PDF of 2 pages[^]*Two/);
  expect(shown()).toBe(0);
  expect(await text("read_file", { path: "a.pdf", page: 2 })).toMatch(/page 2 of 2/);
  expect(shown()).toBe(1);
  expect(await text("read_file", { path: "a.pdf", page: 3 })).toMatch(/page 3/);
  expect(await text("read_file", { path: "scan.pdf" })).toMatch(/scanned pages 11, 12, pass/);
  expect(shown()).toBe(11);
  expect(await text("search_files", { query: "Three" })).toMatch(
    /^No matches.\n\[Not searched: cut \(.*damaged.*\), the scanned pages of scan.pdf\]$/,
  );
});

test.each(["jpeg", "tiff"] as const)("a child sees a large photo in %s", async (format) => {
  const { chat, put, model } = await startWorkspace({}, { chat: "Noted." });
  const noise = { type: "gaussian", mean: 128, sigma: 60 } as const;
  const photo = await sharp({ create: { width: 2_400, height: 1_200, channels: 3, noise } })
    .toFormat(format, { quality: 100, compression: "none", chromaSubsampling: "4:4:4" })
    .toBuffer();
  expect(photo.length).toBeGreaterThan(5_800_000);
  put({ photo });
  await chat.start("A");
  await model.answer("A", call("read_file", { path: "photo" }));
  const [picture] = picturesIn(await model.answer("A", done("Seen.")));
  expect(await sharp(picture).metadata()).toMatchObject({ format: "jpeg", width: 2_000 });
  await chat.rests();
});

test.each(["José", "25°C", "Søren;Århus;Næs", `${"Müller ".repeat(200_000)}5 €`])(
  "Windows-1252 with little to tell it by is read rightly: %#",
  async (words) => {
    const { text, put, onDisk } = await startWorkspace();
    put({ a: iconv.encode(words, "windows-1252") });
    expect(await text("save_text", { path: "a", output: "b" })).toContain("windows-1252");
    expect(onDisk("b").slice(-20)).toBe(words.slice(-20));
  },
);

test("UTF-8 stays UTF-8 when a chunk or the file ends inside a character", async () => {
  const { text, put } = await startWorkspace();
  put({ cut: Buffer.from("für é").subarray(0, -1) });
  expect(await text("read_file", { path: "cut" })).toBe("1\tfür \uFFFD");
  const bytes = Buffer.from("José");
  const chunks = [bytes.subarray(0, -1), bytes.subarray(-1)];
  expect(await streamText(new DecodedText(chunks, bytes.length))).toBe("José");
});

test("no edit or write damages a file that is read as other than its bytes", async () => {
  const { text, put, folder } = await startWorkspace();
  const documents = {
    docx: await docxOf("Pay"),
    pdf: pdfOf(["Pay"]),
    rtf: Buffer.from(String.raw`{\rtf1 Pay}`),
  };
  const texts = { wide: Buffer.from("Pay\n", "utf16le"), old: Buffer.from("Pay\né\n", "latin1") };
  put({ ...documents, ...texts });
  for (const [path, bytes] of Object.entries({ ...documents, ...texts })) {
    expect(await text("edit_file", { path, old_text: "P", new_text: "Spr" })).toMatch(/damage/);
    if (path in documents) {
      expect(await text("write_file", { path, content: "Spray" })).toMatch(/damage/);
    }
    expect(readFileSync(join(folder, path)).equals(bytes)).toBe(true);
  }
  const content = String.raw`{\rtf1 Spray}`;
  expect(await text("write_file", { path: "rtf", content })).toMatch(/^Changed/);
  expect(await text("write_file", { path: "old", content: "Spray\né\n" })).toBe(
    "Changed old: 1 line added, 1 removed. It was windows-1252, and is now UTF-8.",
  );
});

test("a HEIC photo and a BMP are shown under any name", async () => {
  const { text, put, model } = await startWorkspace();
  const bmp = encode({ data: Buffer.alloc(8 * 4 * 4, 99), width: 8, height: 4, bitPP: 24 }).data;
  put({ "a.txt": saved("turned.heic"), "b.pdf": bmp });
  for (const path of ["a.txt", "b.pdf"]) await text("read_file", { path });
  const shown = picturesIn(model.requests().at(-1)!).map((picture) => sharp(picture).metadata());
  expect(await Promise.all(shown)).toMatchObject([{ width: 64 }, { width: 8 }]);
});
