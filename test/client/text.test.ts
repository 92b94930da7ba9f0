import { expect, test } from "vitest";
import { suggestConnectionName } from "@/lib/client/api/models";
import { isSafeLink, safeRedirectPath } from "@/lib/client/browser/hrefs";
import { isSlowToTypeset } from "@/lib/client/markdown/maths-limits";
import { formatDuration } from "@/lib/client/text/format";
import { closeTruncatedJson, prettyPrintJson } from "@/lib/client/text/json-text";
import { isSlowToParse, splitMarkdownBlocks } from "@/lib/util/markdown/blocks";
import { stripMarkdown } from "@/lib/util/strip-markdown";

test("Markdown is cut between paragraphs", () => {
  expect(splitMarkdownBlocks("# One\r\n\r\nTwo\nmore\n\n```a```\n\nThree")).toEqual([
    "# One\n",
    "Two\nmore\n",
    "```a```\n",
    "Three",
  ]);
});

test.each([
  "```js\none\n\ntwo\n```",
  "````\n```\n\nstill code\n````",
  "~~~\nnever closed\n\ntwo",
  "1. one\n\n   more\n\n2. two\n\n3",
  "- one\n\n- two",
])("Markdown is not cut inside %j", (text) => {
  expect(splitMarkdownBlocks(text)).toEqual([text]);
});

test.each([
  "//example.com",
  "/\\example.com",
  "/.//example.com",
  "https://example.com",
  "javascript:1",
  undefined,
])("signing in never leads to %j", (next) => expect(safeRedirectPath(next)).toBe("/"));

test("signing in leads back to a page of this site", () => {
  expect(safeRedirectPath("/s/abc?x=1")).toBe("/s/abc?x=1");
});

test("only web and mail links are followed", () => {
  const links = [
    "HTTPS://example.com",
    "mailto:admin@example.com",
    "javascript:1",
    "data:,",
    "/api/me",
    "//example.com",
  ];
  expect(links.filter(isSafeLink)).toEqual(links.slice(0, 2));
});

test.each([
  ["https://api.mistral.ai/v1", "mistral"],
  ["https://api.openai.com/v1", "openai-2"],
  ["http://localhost:11434/v1", "local"],
  ["http://[::1]:8000", "local"],
  ["http://gpu-box:8000/v1", "gpu-box"],
  ["not yet an address", ""],
])("a connection to %s is named %j", (address, name) => {
  expect(suggestConnectionName(address, ["openai"])).toBe(name);
});

test("durations round down", () => {
  expect([59_999, 65_000, 3_720_000].map(formatDuration)).toEqual(["59s", "1m 05s", "1h 02m"]);
});

test("JSON that is malformed or too deep to lay out stays as it was written", () => {
  const deep = "[".repeat(20_000) + "]".repeat(20_000);
  expect(['{"a":1}', '{"a":', deep].map(prettyPrintJson)).toEqual([
    '{\n  "a": 1\n}',
    '{"a":',
    deep,
  ]);
});

test.each([
  ['{"a":"x, [y","b":["one","tw', { a: "x, [y", b: ["one", "tw…"] }],
  ['{"a":{"b":1},"ke', { a: { b: 1 } }],
  ['{"a":[1,23', { a: [1] }],
  ['{"a":1,"b":"\\u00', { a: 1 }],
])("the opening %s is closed without inventing a value", (opening, value) => {
  expect(JSON.parse(closeTruncatedJson(opening))).toEqual(value);
});

test("a flood of marks is too slow to parse, unless it is code", () => {
  const marks = "*a_ ".repeat(2_000);
  const texts = [marks, `\`\`\`\n${marks}\n\`\`\``, `\`\`\`\n${marks}`, `\`\`\`\n\`\`\`\n${marks}`];
  expect(texts.map(isSlowToParse)).toEqual([true, false, false, true]);
});

test("a table whose short rows would be filled out with countless cells is too slow to parse", () => {
  const table = (row: string, end: string) =>
    ["a|".repeat(50), "-|".repeat(50), ...Array(100).fill(row)].join(end);
  const texts = [table("a", "\n"), table("a", "\r"), table("a|".repeat(50), "\n")];
  expect(texts.map(isSlowToParse)).toEqual([true, true, false]);
});

test.each([
  [String.raw`\def\a#1{#1#1}\a{\a{x}}`, true],
  [String.raw`\newcommand{\a}{x}`, true],
  [`${String.raw`\cancelto{0}{`.repeat(5)}x}}}}}`, true],
  [String.raw`\begin{alignat}{999999999}a\end{alignat}`, true],
  [String.raw`\begin{align at}{9 9 9}a\end{alignat}`, true],
  [String.raw`\begin{alignat*}{2}\left(\cancelto{0}{x}\right)\end{alignat*}`, false],
  [String.raw`\begin{aligned}a &= \definecolor{b}{rgb}{0,0,0}\end{aligned}`, false],
])("the formula %s is too slow to typeset: %s", (tex, isSlow) =>
  expect(isSlowToTypeset(tex)).toBe(isSlow),
);

test("a snippet or an announcement has Markdown's words without its marks, and code as it is", () => {
  const markdown = [
    "## **Plan** for _now_",
    "- [x] see [the docs](https://example.com), `__init__` and snake_case_name",
    "| a | b |\n| - | - |\n| 2 * 3 * 4 | ~~c~~ |",
    "```py\n# **kept**\n```",
  ].join("\n");
  expect(stripMarkdown(markdown).replace(/\s+/g, " ").trim()).toBe(
    "Plan for now see the docs, __init__ and snake_case_name a b 2 * 3 * 4 c # **kept**",
  );
});
