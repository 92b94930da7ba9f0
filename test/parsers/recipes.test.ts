import fc from "fast-check";
import { Environment } from "minijinja-js";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { readRecipe } from "@/lib/recipes/read";
import { renderTexts } from "@/lib/recipes/templates";
import { anyText, holds, madeOf } from "./support";

const jinja = new Environment();
const topic = {
  key: "topic",
  input_type: "string",
  requirement: "required",
  description: "A topic",
};
const fileWith = (prompt: string) =>
  stringify({ title: "Helper", description: "Helps.", prompt, parameters: [topic] });

const SYNTAX = [
  "{{",
  "}}",
  "{%",
  "%}",
  "{#",
  "#}",
  "-",
  " ",
  "\n",
  "topic",
  "two words",
  "|",
  "==",
  '"',
  " raw ",
  " endraw ",
  " if ",
  " endif ",
  "{{ topic }}",
  "é😀",
];

test("a value is put in as it is, whatever it looks like", () => {
  const definition = readRecipe(
    fileWith("<{{ topic }}> {{two words}} {% raw %}{{ topic }}{% endraw %}"),
    jinja,
  );
  holds(
    fc.property(fc.oneof(madeOf([...SYNTAX, "$&", "<b>"]), anyText), (value) => {
      const { prompt } = renderTexts(definition, { topic: value }, jinja);
      expect(prompt).toBe(`<${value}> {{two words}} {{ topic }}`);
    }),
    200,
  );
});

test("any template is rendered, or refused by the name of its field", () => {
  holds(
    fc.property(madeOf(SYNTAX), (template) => {
      try {
        const { prompt } = renderTexts(
          readRecipe(fileWith(`Go ${template}`), jinja),
          { topic: "A" },
          jinja,
        );
        expect(prompt).toMatch(/^Go/);
      } catch (error) {
        expect(error).toMatchObject({ status: 400, message: expect.stringMatching(/^prompt: /) });
      }
    }),
    200,
  );
});

test("a damaged file is read or refused with a reason, and the same with CRLF and a byte-order mark", () => {
  const files = [
    fileWith("On {{ topic }}"),
    "---\nname: a\ndescription: b: c\ntools: Read, Bash(ls)\n---\nBe brief.\n",
  ];
  const damage = madeOf(
    ["\n", "---", ": ", "- ", "  ", "[", "{", '"', "#", "*a", "&a ", "|", "```", "null"],
    3,
  );
  function outcomeOf(source: string) {
    try {
      return readRecipe(source, jinja);
    } catch (error) {
      expect(error).toMatchObject({ status: 400 });
      return (error as Error).message;
    }
  }
  holds(
    fc.property(
      fc.constantFrom(...files),
      fc.nat(150),
      fc.nat(9),
      damage,
      (file, at, lost, put) => {
        const source = file.slice(0, at) + put + file.slice(at + lost);
        expect(outcomeOf(`\uFEFF${source.replaceAll("\n", "\r\n")}`)).toEqual(outcomeOf(source));
      },
    ),
    200,
  );
});
