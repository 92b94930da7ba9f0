import { isMap, parseDocument, Scalar, visit, YAMLError } from "yaml";
import { MAX_JSON_DEPTH } from "@/lib/domain/limits";
import { MAX_RECIPE_BYTES } from "@/lib/domain/recipes";
import { openFenceAfter } from "@/lib/util/code-fence";
import { isJsonObject, nestsDeeperThan, type JsonObject } from "@/lib/util/json";
import { errorMessage, Problem } from "@/lib/util/problem";
import type { RecipeDefinition } from "./definition";
import { parseGooseRecipe } from "./goose";
import { parseSubagentRecipe } from "./subagent";
import { checkTemplates, type Jinja } from "./templates";

const FRONT_MATTER = /^(\s*---[ \t]*\n[^]*?)^-{3,}[ \t]*$([^]*)/m;
/** It runs on until the next field, which is neither in an example nor one of its speakers. */
const DESCRIPTION =
  /^description:((?:<example>(?:(?!<example>)[^])*?<\/example>|[^\n]|\n(?!(?!user:|assistant:)[a-z][\w-]*:\s))*)/m;
/** What is likely to be wrong with a line that does not parse. */
const HINTS: [RegExp, string][] = [
  [/\u00A0/, "It has a no-break space where a plain one belongs."],
  [/^\s*\/[/*]/, "Only # begins a comment."],
  [/^[\s-]*\w+: +\{[{%]/, "A value that begins with a template needs quotes."],
];
const TEXT_FIELDS = new Set(["default", "options", "values", "title", "goose_model"]);

/** The one validator. The content decides the format, and JSON is read as the YAML that it is. */
export function readRecipe(source: string, jinja: Jinja): RecipeDefinition {
  const text = withoutFence(source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));
  const [, head, body = ""] = (/^\s*---/.test(text) && FRONT_MATTER.exec(text)) || [];
  if (head !== undefined && (body.trim() || /^name:/m.test(head))) {
    return parseSubagentRecipe(fieldsIn(withDescriptionQuoted(head)), body);
  }
  const definition = parseGooseRecipe(fieldsIn(head ?? text));
  return {
    ...definition,
    warnings: [...definition.warnings, ...checkTemplates(definition, jinja)],
  };
}

/** A recipe that was copied from a reply may be in a fence, and hold fences of its own. */
function withoutFence(text: string): string {
  const [first = "", ...lines] = text.trim().split("\n");
  const fence = openFenceAfter(first);
  if (!fence || openFenceAfter(lines.pop() ?? "", fence)) return text;
  // The fence's line stays as an empty one, so that errors name the right lines.
  return `\n${lines.join("\n")}\n`;
}

/**
 * Claude Code writes and accepts a description that YAML does not: without quotes, with colons in
 * it, and with examples on lines that are not indented.
 */
function withDescriptionQuoted(head: string): string {
  return head.replace(DESCRIPTION, (field, words: string) => {
    const { errors, contents } = parseDocument(field, { logLevel: "silent" });
    if (errors.length === 0 && isMap(contents) && contents.items.length === 1) return field;
    // The field keeps its number of lines, so that errors name the right ones.
    return `description: ${JSON.stringify(words.trim())}${field.replace(/[^\n]/g, "")}`;
  });
}

function fieldsIn(text: string): JsonObject {
  let value: unknown;
  try {
    value = parse(text);
  } catch (error) {
    throw new Problem(400, `The file is not valid YAML or JSON: ${reasonFor(error, text)}`);
  }
  if (!isJsonObject(value)) {
    if (/^\s*\/[/*]/.test(text))
      throw new Problem(400, "The file begins with a comment. Only # begins one.");
    throw new Problem(
      400,
      "The file holds no recipe: it needs the fields title, description, and instructions or prompt.",
    );
  }
  if (nestsDeeperThan(value, MAX_JSON_DEPTH)) {
    throw new Problem(400, `The file is nested more than ${MAX_JSON_DEPTH} levels deep.`);
  }
  if (JSON.stringify(value).length > 2 * MAX_RECIPE_BYTES) {
    throw new Problem(400, "The file's aliases expand to more than twice the size of a recipe.");
  }
  return value;
}

function reasonFor(error: unknown, text: string): string {
  const [reason] = errorMessage(error).split(/:?\n/);
  const number = error instanceof YAMLError ? error.linePos?.[0].line : undefined;
  const line = text.split("\n")[(number ?? 0) - 1] ?? "";
  return [`${reason}.`, ...HINTS.filter(([sign]) => sign.test(line)).map(([, hint]) => hint)].join(
    " ",
  );
}

function parse(text: string): unknown {
  const document = parseDocument(text, { merge: true, logLevel: "error" });
  if (document.errors[0]) throw document.errors[0];
  visit(document, {
    // goose renders before it parses, so its recipes can hold `key: {{ value }}` without quotes.
    Map(_, { range }) {
      const written = range ? text.slice(range[0], range[1]) : "";
      return /^\{\{[^]*\}\}$/.test(written) ? new Scalar(written) : undefined;
    },
    // Where a number stands for text, 3.10 must not become 3.1.
    Scalar(_, node, path) {
      if (typeof node.value !== "number") return;
      const keys = path.flatMap((step) => ("key" in step ? String(step.key) : []));
      if (!keys.includes("response") && keys.some((key) => TEXT_FIELDS.has(key))) {
        if (String(node.value) !== node.source) node.value = node.source;
      }
    },
  });
  return document.toJS();
}
