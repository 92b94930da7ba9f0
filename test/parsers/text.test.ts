import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { authorTagPart } from "@/lib/agent/context/author-tags";
import { closeTruncatedJson } from "@/lib/client/text/json-text";
import { findMentions, withLabels } from "@/lib/domain/mentions";
import { escapeReservedTags, quote } from "@/lib/domain/quoting";
import { snippetMaker } from "@/lib/store/search/snippet";
import { parseJson, type Json } from "@/lib/util/json";
import { splitMarkdownBlocks } from "@/lib/util/markdown/blocks";
import { printable, printableJson } from "@/lib/util/printable";
import { indexedForm, parseSearchTerms } from "@/lib/util/search-terms";
import { asTitle } from "@/lib/util/text";
import { anyText, holds, madeOf } from "./support";

test("Markdown drawn block by block is drawn as it would be whole", () => {
  const draw = (text: string) => marked.parse(text, { async: false });
  const lines = [
    "",
    "",
    "",
    "text",
    "# Head",
    "- item",
    "1. item",
    "  more",
    "    code",
    "> quote",
    "---",
  ];
  const fences = ["```", "```js", "````", "~~~", "~~~ `a`", "`` a ``", "  ```", "    ```", "- ```"];
  holds(
    fc.property(madeOf([...lines, ...fences], 10, "\n"), (text) => {
      const blocks = splitMarkdownBlocks(text);
      expect(blocks.join("\n")).toBe(text);
      const shape = (html: string) => html.replaceAll("\n", "");
      expect(shape(blocks.map(draw).join(""))).toBe(shape(draw(text)));
    }),
    300,
  );
});

test("JSON that is cut anywhere is closed to JSON, or left as it was", () => {
  const value = fc.dictionary(anyText, fc.jsonValue({ maxDepth: 3, stringUnit: "binary-ascii" }));
  holds(
    fc.property(value, fc.nat(), (whole, at) => {
      const text = JSON.stringify(whole);
      const opening = text.slice(0, at % text.length);
      const closed = closeTruncatedJson(opening);
      expect(closed === opening || parseJson(closed) !== undefined).toBe(true);
    }),
  );
});

const WORDS = [
  "a",
  "ab",
  "Plan",
  "ÉTÉ",
  "e\u0301",
  "straße",
  "ﬁn",
  "İ",
  "ΟΔΟΣ",
  "预算",
  "한글",
  "한글".normalize("NFD"),
  "ｶﾞ",
  "😀",
  "c++",
  "(",
  "\\",
  "*",
  '"',
  "-",
  "$&",
];
const prose = fc.array(fc.oneof(madeOf(WORDS, 3), anyText), {
  minLength: 1,
  maxLength: 60,
  size: "max",
});

test("any word of a text finds it in the index, and is marked in a snippet that is part of it", () => {
  holds(
    fc.property(prose, fc.nat(), (words, at) => {
      const text = words.join(" ");
      const terms = parseSearchTerms(words[at % words.length]!);
      fc.pre(terms.length > 0);
      for (const { phrase } of terms) {
        expect(indexedForm(text)).toContain(phrase);
        expect(phrase).toMatch(/.{3}/su);
      }
      const snippet = snippetMaker(terms)(text);
      const shown = snippet.map((fragment) => fragment.text).join("");
      expect(snippet.some((fragment) => fragment.marked)).toBe(true);
      expect(text.replace(/[\s\p{Cc}]+/gu, " ")).toContain(shown.replace(/^…|…$/g, ""));
      expect(shown.isWellFormed()).toBe(true);
    }),
    200,
  );
});

const TEAM = withLabels(
  ["Admin", "Admin Two", "İl", "编辑", "a.b", "@x"].map((name) => ({ id: name, name })),
);

test("mentions are in order, apart, and cover exactly a name", () => {
  const pieces = [
    "@",
    "@",
    " ",
    "\n",
    "`",
    "```",
    ".",
    "x",
    "agent",
    "ADMIN",
    " two",
    "i̇l",
    ...TEAM.map(({ name }) => name),
  ];
  holds(
    fc.property(madeOf(pieces), (text) => {
      let reached = 0;
      for (const { start, end, people } of findMentions(text, TEAM)) {
        expect(start).toBeGreaterThanOrEqual(reached);
        expect(text.slice(start, end).toLowerCase()).toBe(
          `@${people[0]?.name ?? "agent"}`.toLowerCase(),
        );
        reached = end;
      }
    }),
    5_000,
  );
});

test("a name on a line of its own is a mention, unless that is in code", () => {
  const around = madeOf(["@", " ", "\n", ".", "x", "编"]);
  holds(
    fc.property(around, fc.constantFrom(...TEAM.slice(0, -1)), around, (before, person, after) => {
      const text = `${before}\n@${person.name}\n${after}`;
      const people = (within: string) => findMentions(within, TEAM).flatMap((one) => one.people);
      expect(people(text)).toContain(person);
      expect(people(`\`\`\`\n${text}\n\`\`\``)).toEqual([]);
    }),
  );
});

// These are long enough for the test to time out if the work grew with the square of the length.
test("a run of backticks, or of accents on one letter, cannot hold the server", () => {
  expect(findMentions(`${"`".repeat(2_000_000)} \` @agent`, TEAM)).toHaveLength(1);
  expect(indexedForm(`e${"\u0301\u0316".repeat(500_000)} word`)).toBe(" e word ");
});

test("nobody's words can open or close one of Skein's tags, and quoting loses nothing", () => {
  const TAG = /<\s*\/?\s*(agent_notice|agent_message|skein_author)/gi;
  const words = madeOf([
    "<",
    "<",
    "/",
    " ",
    "\n",
    "\t",
    "\\",
    '"',
    ">",
    "agent_notice",
    "AGENT_MESSAGE",
    "skein_author",
  ]);
  holds(
    fc.property(words, (text) => {
      const value: Json = { [text]: [text] };
      expect(JSON.parse(quote(value))).toEqual(value);
      expect(quote(value).match(TAG)).toBeNull();
      expect(escapeReservedTags(text).match(TAG)).toBeNull();
      expect(escapeReservedTags(text).replaceAll("&lt;", "<")).toBe(text);
      const tag = authorTagPart({ kind: "person", id: "1", name: text }, false).text;
      expect(tag.match(TAG)).toHaveLength(1);
      expect(JSON.parse(/^<skein_author name=(".*") id="1" \/>$/.exec(tag)![1]!)).toBe(text);
    }),
    2_000,
  );
});

test("any text makes a title of one line, and prints with nothing that a terminal acts on", () => {
  const text = fc.oneof(
    anyText,
    madeOf(["\x1b[2J", "\x9b", "\r", "\n", "\0", "\u202e", "\ud83d", "😀", " ", "a"]),
  );
  holds(
    fc.property(text, (given) => {
      expect(asTitle(given, 8)).toMatch(/^[^\p{Cc}\p{Cs}]{1,8}$/u);
      expect(printable(given) + printableJson(given)).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
      expect(JSON.parse(printableJson(given))).toBe(given);
    }),
  );
});
