import fc from "fast-check";
import { expect, test } from "vitest";
import { pdfOf, zipOf } from "@/e2e/support/documents";
import { safeName } from "@/lib/services/attachments/file-names";
import { problem } from "../engine/harness";
import { file, folder, prepare } from "./support";

test("a folder keeps its paths, and its sender is told what its documents leave out", async () => {
  const source = await folder("Q1", [
    ['src/ü "x".ts', "code"],
    ["a.pdf", pdfOf(["Words"])],
    ["scan.pdf", pdfOf([""])],
    [".DS_Store", "clutter"],
  ]);
  const { contents, ...attachment } = await prepare(source);
  expect(Object.keys(contents).toSorted()).toEqual(["/a.pdf", "/scan.pdf", '/src/ü "x".ts']);
  expect(attachment).toMatchObject({ kind: "folder", name: "Q1", files: 3, hasText: true });
  expect(attachment.warning).toMatch(/"scan.pdf".*scan/);
});

test("no file of a folder takes the place of another", async () => {
  const { contents } = await prepare(
    await folder("f", [
      ["a.txt", "first"],
      ["a.txt", "second"],
      ["b", "file"],
      ["b/c", "inner"],
    ]),
  );
  expect(contents).toMatchObject({
    "/a.txt": "first",
    "/a (2).txt": "second",
    "/b (2)": "file",
    "/b/c": "inner",
  });
});

test("a zip is unpacked without its wrapper, as a Mac or Windows makes it", async () => {
  const zip = await zipOf({
    "app/a.ts": "a",
    "app\\lib\\b.ts": "b",
    "__MACOSX/app/._a.ts": "fork",
  });
  expect(await prepare(file("Code.ZIP", zip))).toMatchObject({
    name: "Code",
    files: 2,
    contents: { "/a.ts": "a", "/lib/b.ts": "b" },
  });
});

test("a zip of a repository is treated as a clone is: no records of git, and links are named", async () => {
  const zip = await zipOf({
    "app/.git/HEAD": "ref: refs/heads/main",
    "app/.git/objects/ab/cd": pdfOf([""]).subarray(0, 20),
    "app/vendor/lib/.git": "gitdir: ../../.git/modules/lib",
    "app/.gitignore": "dist",
    "app/latest": ".gitignore",
  });
  const SYMBOLIC_LINK = 0o120777;
  zip.writeUInt16LE(SYMBOLIC_LINK, zip.lastIndexOf("PK\x01\x02") + 40);
  const { contents, warning } = await prepare(file("app.zip", zip));
  expect(contents).toEqual({ "/.gitignore": "dist" });
  expect(warning).toMatch(/^Links.* were left out: "app\/latest"\.$/);
});

test("a zip brings a large file, and leaves out one that it has no room for", async () => {
  const zip = await zipOf({ "huge.csv": "", "large.csv": new Uint8Array(27_000_000), "a.txt": "" });
  zip.writeUInt32LE(140_000_000, zip.lastIndexOf("huge.csv") - 22);
  expect(await prepare(file("data.zip", zip))).toMatchObject({
    size: 27_000_000,
    warning: expect.stringMatching(/too large were left out: "huge.csv"\.$/),
  });
});

/** A zip of one file, with a field of both its headers overwritten. */
async function patched(content: Uint8Array<ArrayBuffer>, localOffset: number, value: number) {
  const zip = await zipOf({ a: content });
  zip.writeUInt32LE(value, localOffset);
  zip.writeUInt32LE(value, zip.lastIndexOf("PK\x01\x02") + localOffset + 2);
  return zip;
}
const SIZE = 22;
const CHECKSUM = 14;

/** Files that each claim to unpack to `size`. */
async function many(count: number, size: number) {
  const names = Array.from({ length: count }, (_, at) => `f${at}`);
  const zip = await zipOf(Object.fromEntries(names.map((name) => [name, ""])), { level: 0 });
  for (let at = 0; (at = zip.indexOf("PK\x01\x02", at + 1)) > 0;)
    zip.writeUInt32LE(size, at + SIZE + 2);
  return zip;
}

test.each([
  [
    "a path that climbs",
    () => zipOf({ ok: "", "a/../../x": "" }),
    400,
    /"a\/..\/..\/x" leads outside/,
  ],
  ["a Windows path that climbs", () => zipOf({ "..\\x": "" }), 400, /leads outside/],
  ["an absolute path", () => zipOf({ "/x": "" }), 400, /leads outside/],
  ["only a link", () => zipOf({ l: "a" }, { unixMode: 0o120777 }), 400, /no files.*left out: "l"/],
  ["only a huge file", () => patched(new Uint8Array(9), SIZE, 2 ** 31), 400, /left out: "a"/],
  ["too much in all", () => many(8, 21_000_000), 413, /more than 150 MB/],
  ["a size that lies", () => patched(new Uint8Array(5_000_000), SIZE, 10), 400, /damaged/],
  ["a wrong checksum", () => patched(new Uint8Array(9), CHECKSUM, 1), 400, /damaged/],
  ["too many files", () => many(10_001, 0), 413, /more than 10,000 files/],
  ["no files", () => zipOf({}), 400, /no files/],
  ["other bytes", () => Buffer.from("text"), 400, /not a zip/],
])("a zip with %s is refused by name", async (_, make, status, cause) => {
  const refusal = await prepare(file("x.zip", await make())).catch((error) => error);
  expect(refusal).toMatchObject(problem(status, cause));
  expect(refusal.message).toMatch(/^"x.zip" was not attached/);
});

test("any name becomes one short, plain name", () => {
  const piece = fc.oneof(
    fc.constantFrom(".", "..", "/", "\\", "\0", " ", "\u202e", "語".repeat(90)),
    fc.string({ unit: "binary" }),
  );
  const property = fc.property(fc.array(piece), (pieces) => {
    const name = safeName(pieces.join(""));
    expect(name).not.toMatch(/^\.{0,2}$|[/\\\p{Cc}\p{Cs}\u202e]/u);
    expect(Buffer.byteLength(name)).toBeLessThan(240);
  });
  fc.assert(property, { seed: 1 });
  expect(safeName(`${"語".repeat(100)}.pdf`)).toBe(`${"語".repeat(66)}.pdf`);
});
