import { execFileSync } from "node:child_process";
import { Bash } from "just-bash";
import { Environment } from "minijinja-js";
import { expect, test } from "vitest";
import { readRecipe } from "@/lib/recipes/read";
import { renderTexts } from "@/lib/recipes/templates";
import { parameter, yamlOf } from "./support";

const jinja = new Environment();
const VALUE = 'it\'s  "a" $(echo ran) `echo ran`; echo ran\n* $HOME \\';

function rendered(command: string, v: string, more: object = {}) {
  const retry = { max_retries: 1, checks: [{ type: "shell", command }], on_failure: command };
  const recipe = readRecipe(yamlOf({ retry, parameters: [parameter("v", "string", more)] }), jinja);
  const { checks, onFailure } = renderTexts(recipe, { v }, jinja).retry!;
  expect(onFailure).toBe(checks[0]);
  return checks[0]!;
}

test.each([
  "printf '[%s]' {{ v }}",
  "printf '[%s]' '{{ v }}'",
  `printf '[%s]' "{{ v }}"`,
  `printf %s "[$(printf %s '{{ v }}')]"`,
  `# It's a comment\n: "it's #1" \\' && printf '[%s]' '' {{- v | trim -}} ""`,
  "{% for one in [v] %}printf '[%s]' {{ one }}{% endfor %}",
  "{% set all %}[{{ v }}]{% endset %}printf %s {{ all }}",
  `printf {{ "'[%s]'" if v else "" }} {{ "" ~ v }}`,
])("a value stays one text in %s, in both shells", async (command) => {
  const script = rendered(command, VALUE);
  expect(execFileSync("bash", ["-c", script], { encoding: "utf8" })).toBe(`[${VALUE}]`);
  expect((await new Bash().exec(script)).stdout).toBe(`[${VALUE}]`);
});

test("a value stays within the word that it is part of", async () => {
  const script = rendered("printf '[%s]' out/{{ v }}.md", VALUE);
  expect((await new Bash().exec(script)).stdout).toBe(`[out/${VALUE}.md]`);
});

test("a plain value and the author's default are written as they are", () => {
  expect(rendered('test -f "{{ v }}/a.md"', "/workspace/é")).toBe('test -f "/workspace/é/a.md"');
  const optional = { requirement: "optional", default: "make && make test" };
  expect(rendered("{{ v }}", "make && make test", optional)).toBe("make && make test");
  expect(rendered("{{ v }}", "a; b", optional)).toBe(
    "recipe_value_1='a; b'\n\"${recipe_value_1}\"",
  );
});

test("a value cannot end its own mark, and is refused where no quoting would hold it", () => {
  expect(rendered("echo {{ v }}", "\0; b\0")).toMatch(/^recipe_value_1='; b'\n/);
  expect(() => rendered("cat <<'END'\n{{ v }}\nEND", "a b")).toThrow(/retry.checks.0.command.*<</);
});
