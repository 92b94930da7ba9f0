import sharp from "sharp";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { docxOf, pdfOf, zipOf } from "@/e2e/support/documents";
import { PNG } from "@/e2e/support/files";
import { ROOT } from "@/e2e/support/process";
import { threadedDocumentReader } from "@/lib/platform/node/documents/reader";
import { file, prepare } from "./support";

test.each([
  ["a document", () => docxOf("Words"), true, undefined],
  ["UTF-8", () => "\uFEFFa,é\r\n", false, undefined],
  ["UTF-16", () => Buffer.from("\uFEFFa,é\r\n", "utf16le"), false, expect.stringMatching(/UTF-16/)],
])("%s is told by its content, and stored with no copy", async (_, make, hasText, warning) => {
  const content = await make();
  const prepared = await prepare(file("a.xlsx", content));
  expect(prepared).toMatchObject({ kind: "file", hasText, warning });
  expect(prepared.contents).toEqual({ "": content.toString() });
});

describe("a file that cannot be read is kept, with the cause", async () => {
  const key = `<${"ab".repeat(32)}>`;
  const lock = `/ID [${key} ${key}] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`;
  test.each([
    ["locked.pdf", pdfOf(["Secret"], lock), /needs a password/],
    ["cut.pdf", pdfOf(["Text"]).subarray(0, 60), /damaged/],
    ["other.docx", await zipOf({ a: "b" }), /cannot read this kind/],
    ["empty.docx", Buffer.alloc(0), /empty/],
    ["cut.png", PNG.subarray(0, 30), /image is damaged/],
    ["program", Buffer.from([127, 0, 1]), /cannot read this kind/],
  ])("%s", async (name, bytes, cause) => {
    const { kind, contents, warning } = await prepare(file(name, bytes));
    expect([kind, contents]).toEqual(["file", { "": bytes.toString() }]);
    expect(warning).toMatch(cause);
  });

  test.each([
    [{ ms: 0, growthBytes: Infinity }, /took more than/],
    [{ ms: 60_000, growthBytes: -Infinity }, /too much memory/],
  ])("a reader past its limits is ended: %o", async (limits, cause) => {
    const long = await docxOf(...Array<string>(20_000).fill("Words"));
    const { hasText, warning } = await prepare(
      file("a.docx", long),
      undefined,
      threadedDocumentReader(ROOT, limits),
    );
    expect([hasText, warning]).toEqual([false, expect.stringMatching(cause)]);
  });

  test("a reader that is ended while something else grows the server gets a second try", async () => {
    const long = await docxOf(...Array<string>(5_000).fill("Words"));
    const rss = vi.spyOn(process.memoryUsage, "rss").mockReturnValueOnce(0).mockReturnValue(2e9);
    onTestFinished(() => rss.mockRestore());
    const found = await prepare(file("a.docx", long), undefined, threadedDocumentReader(ROOT));
    expect([found.hasText, found.warning]).toEqual([true, undefined]);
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
