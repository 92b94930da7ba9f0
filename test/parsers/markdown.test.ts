import fc from "fast-check";
import { walkTokens } from "marked";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "@/components/ui/markdown";
import { splitIntoLineRuns } from "@/lib/client/markdown/line-runs";
import { closeOpenMarks } from "@/lib/client/markdown/open-marks";
import { trimIncompleteSyntax } from "@/lib/client/markdown/stream";
import { lexMarkdown } from "@/lib/util/markdown/lex";
import { stripMarkdown } from "@/lib/util/strip-markdown";
import { holds, madeOf } from "./support";

const some = (part: fc.Arbitrary<string>, maxLength: number, between: string) =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(between));

const around = (marks: string[], inner: fc.Arbitrary<string>) =>
  fc.tuple(fc.constantFrom(...marks), inner).map(([mark, text]) => mark + text + mark);

const WORDS = ["one", "é2", "a_b", "x - y", "`c`", "`*d_`"];
const FORMULAS = ["$a*b*c$", "$x_{[0]}$", String.raw`\(y_1\)`];

/** A well-formed line: these words, in emphasis two deep and in links. */
function lineOf(words: string[]) {
  const word = fc.constantFrom(...words);
  const inner = some(fc.oneof(word, around(["_"], word)), 2, " ");
  const link = word.map((text) => `[${text}](https://example.com/a_b)`);
  return some(fc.oneof(word, link, around(["*", "**", "~~"], inner)), 3, " ");
}

function replyOf(words: string[], ...blocks: string[]) {
  const line = lineOf(words);
  const marked = (mark: string) => line.map((text) => mark + text);
  const block = fc.oneof(
    line,
    marked("## "),
    marked("> "),
    some(marked("- "), 2, "\n"),
    line.map((cell) => `| a | b |\n| - | - |\n| c | ${cell} |`),
    fc.constantFrom("```\n# **a\n\n- [b\n```", "~~~\n`a\n~~~", ...blocks),
  );
  return some(block, 2, "\n\n");
}

const wordsDrawn = (text: string, state = {}) =>
  renderToStaticMarkup(createElement(Markdown, { text, ...state }))
    .replace(/<span class="maths[^>]*>[^<]*/g, "(formula)")
    .replace(/<[^>]*>|\s/g, "");

const openingsOf = (text: string) => Array.from(text, (_, at) => text.slice(0, at + 1));

const MARKS = ["*", "**", "_", "~~", "`", "```", "$", "$$", "\\", "\\(", "\\)", "[", "](", ")"];
const jumble = madeOf([...MARKS, "|", "- ", "#", "\n", "\n", " ", "a", "é", "1"], 16);

test("a line that is cut anywhere is ended so that no mark shows, and a whole one is left alone", () => {
  holds(
    fc.property(lineOf(["one", "é2", "`c`"]), (line) => {
      expect(closeOpenMarks(line)).toBe(line);
      // A lone `]` or `~` is text, until what follows makes a mark of it.
      for (const opening of openingsOf(line).filter((text) => !/(\]|(?<!~)~)$/.test(text))) {
        const drawn = wordsDrawn(closeOpenMarks(opening));
        expect(drawn, opening).toBe(opening.replace(/\]\([^)]*|[\s*_~`[)]/g, ""));
      }
    }),
    40,
  );
});

test("whatever streams, only its end is held back, and its ending neither adds nor drops a word", () => {
  const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");
  holds(
    fc.property(jumble, (text) => {
      const shown = trimIncompleteSyntax(text);
      expect(text.slice(0, shown.length)).toBe(shown);
      if (!text.includes("](")) expect(letters(closeOpenMarks(text))).toBe(letters(text));
    }),
    1_000,
  );
});

test("any well-formed reply only gains words as it streams, and ends with them all", () => {
  holds(
    fc.property(replyOf([...WORDS, ...FORMULAS], "$$\n- a\n$$", "\\[\nb\n=\nc\n\\]"), (reply) => {
      const text = `${reply}\n\nEnd`;
      let before = "";
      for (const opening of openingsOf(text)) {
        const now = wordsDrawn(opening, { streaming: true });
        expect(now.slice(0, before.length), opening).toBe(before);
        before = now;
      }
      expect(before).toBe(wordsDrawn(text));
    }),
    40,
  );
});

test("each formula among prices and marks is found, with its TeX as it was written", () => {
  const tex = madeOf(["x", "*", "_", " ", "[", "](", "|", String.raw`\$`, String.raw`\\`], 6);
  const marks = fc.constantFrom(["$", "$"], ["$$", "$$"], ["\\(", "\\)"]);
  const before = fc.constantFrom("So", "**a**", "$5, or", "`$`", String.raw`\$`, "a\n\n-");
  holds(
    fc.property(fc.array(fc.tuple(before, marks, tex), { maxLength: 3 }), (parts) => {
      const text = parts
        .map(([words, [open, close], inner]) => `${words} ${open}a${inner}b${close}.`)
        .join(" ");
      const found: string[] = [];
      void walkTokens(lexMarkdown(text), (token) => {
        if (token.type === "maths") found.push(token.tex);
      });
      expect(found).toEqual(parts.map(([, , inner]) => `a${inner}b`));
    }),
    300,
  );
});

test("a well-formed reply without its marks has the words that are drawn", () => {
  holds(
    fc.property(replyOf(WORDS), (reply) => {
      expect(stripMarkdown(reply).replace(/\s/g, "")).toBe(wordsDrawn(reply));
    }),
    200,
  );
});

test.each([
  ["**提醒：**明天开会", "<strong>提醒：</strong>明天开会"],
  ["请看**“重点”**部分", "请看<strong>“重点”</strong>部分"],
  ["これは**「重要」**です", "これは<strong>「重要」</strong>です"],
  ["**성장률(5%)**은 높다", "<strong>성장률(5%)</strong>은 높다"],
  ["用**`npm`**安装", "用<strong><code>npm</code></strong>安装"],
  ["API**（新）**v2", "API<strong>（新）</strong>v2"],
  ["**一：**甲，**二：**乙", "<strong>一：</strong>甲，<strong>二：</strong>乙"],
  ["**注意：*重点。*其余**完", "<strong>注意：<em>重点。</em>其余</strong>完"],
  ["价格~~（旧）~~新", "价格<del>（旧）</del>新"],
])("the marks of %s work beside CJK punctuation, and never show as it streams", (text, html) => {
  expect(renderToStaticMarkup(createElement(Markdown, { text }))).toContain(`>${html}</p>`);
  expect(stripMarkdown(text)).toBe(html.replace(/<[^>]*>/g, ""));
  for (const opening of openingsOf(text).filter((start) => !/(?<!~)~$/.test(start))) {
    expect(wordsDrawn(opening, { streaming: true }), opening).not.toMatch(/[*~]/);
  }
});

test("away from CJK text, marks between punctuation and a letter stay text", () => {
  expect(wordsDrawn("a*(b+c)*d")).toBe("a*(b+c)*d");
});

test("code in runs is the same code, cut only at the ends of lines, and no run is long", () => {
  const piece = fc.oneof(madeOf(["a", "\n", "\n"], 150), fc.constant(["coloured"]));
  holds(
    fc.property(fc.array(piece), (pieces) => {
      const runs = splitIntoLineRuns(pieces).map((run) => run.join(""));
      expect(runs.join("")).toBe(pieces.join(""));
      expect(runs.slice(0, -1).filter((run) => !run.endsWith("\n"))).toEqual([]);
      expect(Math.max(...runs.map((run) => run.split("\n").length - 1))).toBeLessThanOrEqual(40);
    }),
    100,
  );
});
