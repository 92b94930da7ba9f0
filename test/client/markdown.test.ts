import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "@/components/ui/markdown";
import { closeOpenMarks } from "@/lib/client/markdown/open-marks";

const html = (text: string) =>
  renderToStaticMarkup(createElement(Markdown, { text })).replace(/^<div.*?>|<\/div>$/g, "");

test.each([
  [
    "a &amp; &copy; &#65; &amp;lt; \\* `&amp;`",
    "<p>a &amp; © A &amp;lt; * <code>&amp;amp;</code></p>",
  ],
  ["3. *a*\n4. ~~b~~", '<ol start="3"><li><em>a</em></li><li><del>b</del></li></ol>'],
  ["a <b>b</b> [c](javascript:1) [d](/api/me)", "<p>a &lt;b&gt;b&lt;/b&gt; c d</p>"],
  ["<script>a</script>", '<p class="whitespace-pre-wrap">&lt;script&gt;a&lt;/script&gt;</p>'],
])("Markdown %j is drawn as elements and text", (text, drawn) => expect(html(text)).toBe(drawn));

test("a picture is a link, and no link holds another", () => {
  const drawn = html("[![a](https://example.com/a.png)](https://example.com/?b=1&copy=2)");
  expect(drawn).toMatch(/^<p><a href="https:\/\/example.com\/\?b=1&amp;copy=2"[^>]*>Image: a<\/a>/);
});

test.each([
  ["This is **half", "This is **half**"],
  ["This is **half ", "This is **half**"],
  ["This is **half*", "This is **half**"],
  ["This is **", "This is"],
  ["**a *b", "**a *b***"],
  ["~~a `b *c", "~~a `b *c`~~"],
  ["Run `", "Run"],
  ["See [the docs](https://exa", "See the docs"],
  ["See [the do", "See the do"],
  ["*a\n\n- b\n* _c", "*a\n\n- b\n* _c_"],
])("half-written %j is drawn as %j", (text, ended) => expect(closeOpenMarks(text)).toBe(ended));

test.each([
  "**a** and `b`",
  "Type `[` first",
  "2 * 3, 4*5 and snake_case",
  "\\*a [b](https://example.com)",
  "```js\na **b\n\n[c",
  "```\n*a\n```",
  "a\n\n***",
])("%j needs no ending", (text) => expect(closeOpenMarks(text)).toBe(text));

const formulasIn = (text: string) =>
  [...html(text).matchAll(/<span class="maths[^>]*>([^<]*)/g)].map(([, source]) => source);

test.each([
  "It costs $5 and $10.",
  "From $5-$10, or US$5/US$6",
  "$HOME/$USER, $A${B} and `$x$`",
  "\\$x\\$, \\[1\\] and $ 5 $",
  "$$ is cheap\n\nand $$ is not",
])("%j holds no maths", (text) => expect(formulasIn(text)).toEqual([]));

test("maths is found in each of its four forms, and no Markdown is read inside it", () => {
  const formulas = ["$a*b*c$", "\\(x_1\\)", "$$\n- a\n$$", "\\[\nb\n=\nc\n\\]"];
  const text = `For $5, ${formulas[0]} and ${formulas[1]}:\n${formulas[2]}\n\n${formulas[3]}`;
  expect(formulasIn(text)).toEqual(formulas);
});

test("a streaming reply only ever gains words, and never shows the marks of what is half-written", () => {
  const reply = [
    "Take **bold**, [a link](https://example.com), `code`, $x_{[0,1)}^2$ and \\({a}_b\\).",
    "Steps:\n- one\n- two",
    "| Name | Cost |\n| --- | --: |\n| a | $5 |\n| b | $10 |",
    "$$\n\\frac{a}{b}\n$$",
    "```python\ndef a():\n    return 1\n```",
    "```mermaid\ngraph TD\nA-->B\n```",
    "## End",
  ].join("\n\n");
  const drawn = (text: string) =>
    renderToStaticMarkup(createElement(Markdown, { text, streaming: true }))
      .replace(/<span class="maths[^>]*>[^<]*/g, "(formula)")
      .replace(/<[^>]*>|\s/g, "");
  let before = "";
  for (let length = 1; length <= reply.length; length++) {
    const now = drawn(reply.slice(0, length));
    expect(now.slice(0, before.length), reply.slice(0, length)).toBe(before);
    before = now;
  }
  expect(before).toMatch(
    /^Takebold,alink,code,\(formula\)and\(formula\)\.Steps:onetwoNameCost.*End$/,
  );
});
