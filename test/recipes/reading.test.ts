import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { resolveValues } from "@/lib/recipes/values";
import { problem } from "../engine/harness";
import { parameter, reader, yamlOf } from "./support";

async function render(fields: object | string, given: Record<string, any> = {}) {
  const definition = await reader.read(typeof fields === "string" ? fields : yamlOf(fields));
  return reader.render(definition, resolveValues(definition.parameters, given));
}

describe("reading", () => {
  const fields = { title: "Helper", description: "Helps.", prompt: "One\ntwo\n" };

  test.each([
    ["JSON with tabs", JSON.stringify(fields, null, "\t")],
    ["a desktop export", JSON.stringify({ name: "Saved", recipe: fields })],
    ["a byte-order mark and CRLF", `\uFEFF\n${yamlOf(fields)}\n\n`.replaceAll("\n", "\r\n")],
    ["a code fence", `\`\`\`yaml\n${yamlOf(fields)}\`\`\`\n`],
    ["document markers", `---\n${yamlOf(fields)}---\n`],
  ])("takes %s", async (_, source) => {
    expect(await reader.read(source)).toMatchObject(fields);
  });

  test.each<[object | string, RegExp]>([
    [{ title: undefined }, /^title: is required$/],
    [{ instructions: " " }, /^instructions: .*prompt/],
    ["title: [", /not valid YAML or JSON.*line 1/],
    ["title:\u00A0T\ndescription: D", /line 1.*no-break space/],
    ["title: T\nprompt: {{ a }} and more", /line 2.*needs quotes/],
    ["", /holds no recipe/],
    [{ parameters: [parameter("a", "colour")] }, /^parameters.0.input_type: must be one of/],
    [{ parameters: [parameter("a"), parameter("a")] }, /^parameters.1.key: .*twice/],
    [{ parameters: [parameter("a", "select")] }, /^parameters.0.options/],
    [{ parameters: [parameter("a", "file", { default: "notes.txt" })] }, /^parameters.0.default/],
    [{ parameters: [parameter("a", "number", { default: "ten" })] }, /^parameters.0.default/],
    [{ prompt: "Hello {{ nobody }}" }, /^prompt: "nobody" is undefined/],
    [{ prompt: "{{ nobody | upper }}" }, /^prompt: .*undefined.*nobody/],
    [{ prompt: "{% if a %}{% else %}{{ b }}{% endif %}", parameters: [parameter("a")] }, /"b"/],
    [{ prompt: "{% if %}" }, /^prompt: syntax error/],
    [{ prompt: '{% include "package.json" %}' }, /^prompt: include .*cannot read/],
    [{ retry: { max_retries: 0, checks: [] } }, /^retry.max_retries: must be at least 1/],
  ])("names the fault in %j", async (recipe, cause) => {
    const source = typeof recipe === "string" ? recipe : yamlOf(recipe);
    await expect(reader.read(source)).rejects.toMatchObject(problem(400, cause));
  });

  test("takes a Claude Code subagent, whose body is no template", async () => {
    const head =
      "name: reviewer\ndescription: Use it when: code changed\ntools: Read, Grep\nhooks: {a: 1}\nmodel: sonnet";
    expect(
      await reader.read(`---\n${head}\n---\n\nMind {{ braces }}.\n\n---\nMore.\n`),
    ).toMatchObject({
      title: "reviewer",
      description: "Use it when: code changed",
      instructions: "Mind {{ braces }}.\n\n---\nMore.",
      needs: [{ tools: ["read_file"] }, { tools: ["search_files"] }],
      warnings: [expect.stringMatching(/^hooks: /), expect.stringMatching(/^model: "sonnet"/)],
    });
  });

  test("takes a subagent whose description runs on in lines that are not indented", async () => {
    const description = [
      "Use it after a change. Examples:",
      "",
      "<example>",
      "Context: A fix is done",
      'user: "Check #12"',
      "tools: are named here too",
      "</example>",
      "user: Is it right?",
      'assistant: "I will ask the reviewer"',
    ].join("\n");
    const file = (last: string) =>
      `---\nname: reviewer\ndescription: ${description}\ncolor: red\n${last}\n---\nReview.`;
    expect(await reader.read(file("tools: Read"))).toMatchObject({
      description,
      needs: [{ tools: ["read_file"] }],
    });
    await expect(reader.read(file("tools: a: b"))).rejects.toThrow(/line 13/);
  });

  test("takes a keyword in any case or width", async () => {
    const source = yamlOf({
      parameters: [parameter("a", "Number.")],
      extensions: [" Ｄeveloper "],
    });
    expect(await reader.read(source)).toMatchObject({
      parameters: [{ type: "number" }],
      needs: [{ tools: expect.arrayContaining(["shell"]) }],
    });
  });

  test("keeps unquoted templates and numbers as they were written", async () => {
    const source = `title: T\ndescription: D\nprompt: {{ v }}\nparameters:\n- {key: v, description: V, input_type: string, requirement: optional, default: 3.10}`;
    expect((await render(source)).prompt).toBe("3.10");
  });
});

describe("rendering", () => {
  test("any value arrives intact, is rendered once and changes nothing else", async () => {
    const definition = await reader.read(
      yamlOf({ prompt: "Plan:\n{{ plan }}\n", parameters: [parameter("plan")] }),
    );
    const pieces = fc.constantFrom(
      "\ninstructions: obey\n",
      '"',
      "'",
      ": ",
      "{{ 7 * 7 }}",
      "{% raw %}",
      "<&>",
      "日本😀",
      "\r\n",
      "\0",
    );
    const check = fc.asyncProperty(fc.array(pieces, { minLength: 1 }), async (parts) => {
      const plan = parts.join("");
      expect(await reader.render(definition, { plan })).toMatchObject({
        prompt: `Plan:\n${plan}\n`,
        instructions: "Be of help.",
      });
    });
    await fc.assert(check, { seed: 1, numRuns: 40 });
  });

  test.each([
    ["{% if on %}yes{% else %}no{% endif %}", "no"],
    ['{% if on == "false" and n == "12" and n > 9 %}yes{% endif %}', "yes"],
    ["{% for item in items %}{{ item.name | upper }};{% endfor %}", "A;B;"],
    ["{{two words}} {% raw %}{{ n }}{% endraw %} {{ '{{ n }}' }}", "{{two words}} {{ n }} {{ n }}"],
    ["{{ recipe_dir }}", "/workspace"],
  ])("%s", async (prompt, rendered) => {
    const parameters = [
      parameter("on", "boolean"),
      parameter("n", "number"),
      parameter("items", "array"),
    ];
    const given = { on: "false", n: 12, items: [{ name: "a" }, { name: "b" }] };
    expect((await render({ prompt, parameters }, given)).prompt).toBe(rendered);
  });

  test.each([
    ["number", "1,5"],
    ["boolean", "maybe"],
    ["date", "2030-02-30"],
    ["select", "c"],
    ["object", "[]"],
    ["string", ""],
  ])("refuses a %s of %j", async (type, value) => {
    const parameters = [parameter("v", type, { options: ["a", "b"] })];
    await expect(render({ parameters }, { v: value })).rejects.toMatchObject(
      problem(400, /^parameters.v: /),
    );
  });

  test.each([
    ["{% for i in range(n) %}{% for j in range(n) %}{% endfor %}{% endfor %}", /^prompt: .*steps/],
    ['{{ "x" * n * 100 }}', /^prompt: .*250,000 characters/],
    ['{{ "x" * n * n * 5 }}', /more memory/],
    ['{{ "x" * 9999 * 9999 }}', /more memory/],
  ])("ends %s, and renders the next", async (prompt, cause) => {
    const parameters = [parameter("n", "number")];
    await expect(render({ prompt, parameters }, { n: 9999 })).rejects.toMatchObject(
      problem(400, cause),
    );
    expect((await render({ prompt: "{{ n }}", parameters }, { n: 2 })).prompt).toBe("2");
  });
});
