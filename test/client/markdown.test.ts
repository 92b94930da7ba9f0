import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "@/components/ui/markdown";
import { withEnding } from "@/lib/client/markdown-ending";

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
])("half-written %j is drawn as %j", (text, ended) => expect(withEnding(text)).toBe(ended));

test.each([
  "**a** and `b`",
  "2 * 3, 4*5 and snake_case",
  "\\*a [b](https://example.com)",
  "```js\na **b\n\n[c",
  "```\n*a\n```",
  "a\n\n***",
])("%j needs no ending", (text) => expect(withEnding(text)).toBe(text));
