import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { relativePath, resolvePath } from "@/lib/domain/files";
import { parsePreviewToken, previewToken } from "@/lib/domain/share-paths";
import { safePath } from "@/lib/services/attachments/file-names";
import { splitLines } from "@/lib/tools/workspace/lines";
import { compileGlob } from "@/lib/tools/workspace/patterns";
import { anyText, holds, madeOf } from "./support";

const path = madeOf(["/", "/", "..", ".", "a", "workspace", "/workspace", "\\", " ", "C:", "é"]);

test("a path resolves as the system would resolve it, or is refused for leading outside", () => {
  holds(
    fc.property(path, fc.constantFrom("", "a", "a/b"), (given, cwd) => {
      const [, inside] =
        /^\/workspace(?:\/|$)(.*)/.exec(posix.resolve("/workspace", cwd, given)) ?? [];
      if (inside === undefined) {
        expect(() => resolvePath(given, cwd)).toThrow(/outside/);
        return;
      }
      expect(resolvePath(given, cwd)).toBe(inside);
      expect(resolvePath(relativePath(inside, cwd), cwd)).toBe(inside);
    }),
  );
});

test("a path from an archive stays inside its folder, or is refused", () => {
  holds(
    fc.property(path, (given) => {
      let safe: string;
      try {
        safe = safePath(given);
      } catch (error) {
        expect(error).toMatchObject({ status: 400 });
        return;
      }
      expect(posix.resolve("/folder", safe)).toBe(`/folder/${safe}`);
    }),
  );
});

test("a glob matches every path that it stands for, and none with more at its end", () => {
  const name = madeOf(["a", ".", "+", "(", "[", "\\", "^", "$", "|", "\n", "😀"], 3).map(
    (text) => `n${text}`,
  );
  const piece = fc.oneof(
    name.map((text) => [text, text]),
    name.map((text) => ["n*", text]),
    fc.constantFrom("a", "😀", "\n").map((text) => ["?", text]),
    fc.tuple(name, name).map(([one, other]) => [`{${one},${other}}`, other]),
    fc.array(name).map((folders) => ["n/**/", ["n", ...folders, ""].join("/")]),
  );
  holds(
    fc.property(fc.array(piece, { maxLength: 5 }), (pieces) => {
      const matches = compileGlob(`${pieces.map(([glob]) => glob).join("")}!`);
      const instance = `${pieces.map(([, text]) => text).join("")}!`;
      expect([matches(instance), matches(`${instance}x`)]).toEqual([true, false]);
    }),
    200,
  );
});

test("lines are the same with a byte-order mark and any mix of endings", () => {
  const line = fc.tuple(madeOf(["a", " ", "\rb", "😀"], 3), fc.constantFrom("\n", "\r\n"));
  holds(
    fc.property(fc.constantFrom("", "\uFEFF"), fc.array(line), (mark, lines) => {
      expect([...splitLines(mark + lines.flat().join(""))]).toEqual(lines.map(([text]) => text));
    }),
  );
});

test("a preview's token gives back its terms, and no token makes its reader throw", () => {
  const shown = fc.record({
    detail: fc.constantFrom("conversation" as const, "full" as const),
    childTranscripts: fc.boolean(),
    comments: fc.boolean(),
    files: fc.array(anyText, { maxLength: 5 }),
  });
  holds(
    fc.property(shown, fc.nat(), (terms, at) => {
      const token = previewToken("id", terms);
      expect(parsePreviewToken(token)).toEqual({ ...terms, sessionId: "id" });
      expect(() => parsePreviewToken(token.slice(0, at % token.length))).not.toThrow();
    }),
  );
});
