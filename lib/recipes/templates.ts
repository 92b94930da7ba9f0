import type { Environment } from "minijinja-js";
import { WORKSPACE_MOUNT } from "@/lib/domain/files";
import {
  MAX_RENDERED_CHARS,
  type RecipeParameter,
  type ParameterValues,
} from "@/lib/domain/recipes";
import { required } from "@/lib/util/assert";
import { errorMessage } from "@/lib/util/problem";
import { asTitle, pluralize } from "@/lib/util/text";
import { isWasmTrap } from "@/lib/util/wasm";
import type { RecipeDefinition, RecipeTexts } from "./definition";
import { fieldProblem } from "./fields";
import { VALUE_MARK, withValuesAsText } from "./shell-command";
import { toTemplateValue } from "./values";

/** MiniJinja, which goose uses too. It is WebAssembly, and is given nothing of the host's. */
export type Jinja = Environment;

const MAX_STEPS = 200_000;
const MAX_QUOTED_CHARS = 80;

const RAW = /\{%-?\s*raw\s*-?%\}[^]*?\{%-?\s*endraw\s*-?%\}/;
const TAG = /\{%[^]*?%\}|\{\{[^]*?\}\}/;
const RAW_OR_TAG = new RegExp(`${RAW.source}|${TAG.source}`, "g");
const QUOTED = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/;
/** A name that is printed by itself, or ends a join or a comparison with text. */
const ENDS_TEXT = /\b(?<=^\{\{-?\s*|~\s*|["']\s*[=!]=\s*)\w+(?=\s*(?:-?[}%]\}|\)))/;
/** A name that is then compared with text, joined, or filtered as text. */
const BEGINS_TEXT =
  /\b(?<![.|]|[\w)]\s*[|*/+-]\s*)\w+(?=\s*(?:[=!]=\s*["']|~|\|\s*(?:string|trim|replace)\b))/;
/** Quoted text matches whole, so that the words in it are not taken for names. */
const USED_AS_TEXT = new RegExp(`${QUOTED.source}|${ENDS_TEXT.source}|${BEGINS_TEXT.source}`, "g");
/** What a tag prints, with the signs that trim around it. It matches a raw block to pass over it. */
const RAW_OR_PRINTED = new RegExp(
  `${RAW.source}|\\{\\{(-?)((?:${QUOTED.source}|[^"'])*?)(-?)\\}\\}`,
  "g",
);
/** Such as `"-v -x" if verbose else ""`, which can print only what its author wrote. */
const CHOICE_OF_LITERALS = new RegExp(
  `^(?:${QUOTED.source})(?:\\s+if\\b(?:(?!else)[^])*(?:else\\s*(?:${QUOTED.source}))?)?$`,
);
/** The line at fault in MiniJinja's report, and the marks beneath the words at fault. */
const MARKED = /^ *\d+ > (.*)\n +i ( *)(\^+)/m;

const SAMPLES: Record<RecipeParameter["type"], string> = {
  string: "text",
  file: "text",
  select: "",
  number: "1",
  boolean: "true",
  date: "2030-12-31",
  object: "{}",
  array: "[]",
};

/** Renders each field by itself and once, so that no value can change a structure or be run. */
export function renderTexts(
  definition: RecipeDefinition,
  values: ParameterValues,
  jinja: Jinja,
): RecipeTexts {
  let room = MAX_RENDERED_CHARS;
  return mapTexts(definition, (template, field, isCommand) => {
    const { parameters } = definition;
    let text: string;
    try {
      const source = isCommand ? withValuesMarked(template, parameters, values) : template;
      text = render(source, parameters, values, jinja);
    } catch (error) {
      throw toFieldProblem(error, field);
    }
    room -= text.length;
    if (room >= 0) return isCommand ? withValuesAsText(text, field) : text;
    throw fieldProblem(
      field,
      `the recipe renders more than ${pluralize(MAX_RENDERED_CHARS, "character")}`,
    );
  });
}

/**
 * Throws on errors that no values could fix, and returns warnings. It tries each branch of an `if`.
 */
export function checkTemplates(definition: RecipeDefinition, jinja: Jinja): string[] {
  const { parameters } = definition;
  const keys = parameters.map(({ key }) => key);
  const valuesBy = (pick: (parameter: RecipeParameter) => string): ParameterValues =>
    Object.fromEntries(parameters.map((one) => [one.key, pick(one)]));
  const mostOptions = Math.max(1, ...parameters.map(({ options }) => options?.length ?? 0));
  const trials = [
    valuesBy((one) => one.default ?? ""),
    valuesBy(() => ""),
    ...Array.from({ length: mostOptions }, (_, at) =>
      valuesBy((one) => one.options?.[at] ?? SAMPLES[one.type]),
    ),
  ];
  const used = new Set<string>();
  mapTexts(definition, (template, field) => {
    for (const word of tagsIn(template).match(/[\p{L}\p{N}_]+/gu) ?? []) used.add(word);
    const probe = withFilteredNamesUsed(template);
    for (const values of trials) {
      try {
        render(probe, parameters, values, jinja);
      } catch (error) {
        if (!dependsOnValues(error, keys)) throw toFieldProblem(error, field);
      }
    }
    return template;
  });
  return keys.flatMap((key, at) =>
    used.has(key) ? [] : `parameters.${at}: no template uses "${key}", so its value has no effect.`,
  );
}

/** MiniJinja lets a filter turn an undefined variable into nothing, which would hide a misspelling. */
function withFilteredNamesUsed(template: string): string {
  return template.replace(RAW_OR_TAG, (tag) => {
    const name = /^\{\{-?\s*([a-z_]\w*)\s*\|(?!\s*d(efault)?\b)/i.exec(tag)?.[1];
    return name ? `{{ ${name} }}${tag}` : tag;
  });
}

/** Makes a template mark all that it prints, except a default or an option, which its author wrote. */
function withValuesMarked(
  template: string,
  parameters: RecipeParameter[],
  values: ParameterValues,
): string {
  const mark = (
    tag: string,
    before: string,
    printed: string | undefined,
    after: string,
  ): string => {
    const expression = printed?.trim();
    if (expression === undefined || CHOICE_OF_LITERALS.test(expression)) return tag;
    const parameter = parameters.find(({ key }) => key === expression);
    const isAuthors =
      parameter && (parameter.type === "select" || parameter.default === values[expression]);
    // A loop or a `set` can give the name another value.
    const unmarkedIf = isAuthors ? `${expression} == _values.${expression}` : "false";
    const marked = `${VALUE_MARK}{% filter replace("${VALUE_MARK}", "") %}${tag}{% endfilter %}${VALUE_MARK}`;
    return `{%${before} if ${unmarkedIf} %}${tag}{% else %}${marked}{% endif ${after}%}`;
  };
  return template.replaceAll(VALUE_MARK, "").replace(RAW_OR_PRINTED, mark);
}

function mapTexts(
  texts: RecipeTexts,
  change: (text: string, field: string, isCommand?: boolean) => string,
): RecipeTexts {
  const { instructions, prompt, activities, subRecipes, retry } = texts;
  return {
    instructions: change(instructions, "instructions"),
    prompt: change(prompt, "prompt"),
    activities: activities.map((activity, at) => change(activity, `activities.${at}`)),
    subRecipes: subRecipes.map((sub, at) => ({
      ...sub,
      values: Object.fromEntries(
        Object.entries(sub.values).map(([key, value]) => [
          key,
          change(value, `sub_recipes.${at}.values.${key}`),
        ]),
      ),
    })),
    retry: retry && {
      ...retry,
      checks: retry.checks.map((command, at) =>
        change(command, `retry.checks.${at}.command`, true),
      ),
      onFailure: retry.onFailure && change(retry.onFailure, "retry.on_failure", true),
    },
  };
}

function render(
  template: string,
  parameters: RecipeParameter[],
  values: ParameterValues,
  jinja: Jinja,
): string {
  if (!template.includes("{")) return template;
  jinja.undefinedBehavior = "strict";
  jinja.keepTrailingNewline = true;
  jinja.debug = true;
  jinja.fuel = MAX_STEPS;
  const context = Object.fromEntries(
    parameters.map((one) => [
      one.key,
      toTemplateValue(one, required(values[one.key], "each parameter has a value")),
    ]),
  );
  const source = template.replace(RAW_OR_TAG, (tag) =>
    toGooseCompatibleTag(tag, parameters, values, jinja),
  );
  const given = { _values: context, _texts: values };
  return jinja.renderStr(source, { recipe_dir: WORKSPACE_MOUNT, ...given, ...context });
}

function toGooseCompatibleTag(
  tag: string,
  parameters: RecipeParameter[],
  values: ParameterValues,
  jinja: Jinja,
): string {
  if (/^\{%-?\s*raw/.test(tag)) return tag;
  if (isProse(tag, jinja)) return `{% raw %}${tag}{% endraw %}`;
  // There every value is text, so recipes compare with "true" and "3", and 2.50 prints as it is.
  return tag.replace(USED_AS_TEXT, (name) => {
    const type = parameters.find(({ key }) => key === name)?.type ?? "string";
    const isReprinted =
      type === "number" && values[name] && `${Number(values[name])}` !== values[name];
    if (!isReprinted) return type !== "string" && /[=!]=/.test(tag) ? `(${name}|string)` : name;
    // A loop or a `set` can give the name another value.
    return `(_texts.${name} if ${name} == _values.${name} else ${name}|string)`;
  });
}

/** Braces such as {{two words}}, which hold no expression. A quoted `}}` ends no tag. */
function isProse(tag: string, jinja: Jinja): boolean {
  if (!tag.startsWith("{{") || /^\{\{-?\s*["']/.test(tag)) return false;
  try {
    jinja.addTemplate("tag", tag);
    return false;
  } catch (error) {
    // Compiling works out constants, which can use up the memory.
    if (isWasmTrap(error)) throw error;
    return true;
  }
}

function tagsIn(template: string): string {
  return template.match(RAW_OR_TAG)?.join() ?? "";
}

function markedIn(report: string): { line: string; words: string } {
  const [, line = "", before = "", marks = ""] = MARKED.exec(report) ?? [];
  return {
    line,
    words: Array.from(line)
      .slice(before.length, before.length + marks.length)
      .join(""),
  };
}

/** Such as a sum with an empty sample, or a field that a sample object lacks. */
function dependsOnValues(error: unknown, keys: string[]): boolean {
  const report = errorMessage(error);
  if (!report.startsWith("undefined value")) return report.startsWith("invalid operation");
  const tags = tagsIn(markedIn(report).line);
  return keys.some((key) => tags.includes(`${key}.`) || tags.includes(`${key}[`));
}

function toFieldProblem(error: unknown, field: string): unknown {
  if (isWasmTrap(error)) return error;
  const report = errorMessage(error);
  const { line, words } = markedIn(report);
  const where = line && `, in ${JSON.stringify(asTitle(line, MAX_QUOTED_CHARS))}`;
  if (report.includes("ran out of fuel")) {
    return fieldProblem(field, `the template takes more than ${pluralize(MAX_STEPS, "step")}`);
  }
  if (report.startsWith("template not found")) {
    return fieldProblem(field, `include and extends cannot read other files${where}`);
  }
  if (report.startsWith("undefined value")) {
    return fieldProblem(field, `"${words}" is undefined${where}. Declare it under parameters.`);
  }
  return fieldProblem(field, `${report.split(/ \(in <string>|\n/)[0]}${where}`);
}
