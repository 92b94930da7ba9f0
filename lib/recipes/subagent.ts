import { z } from "zod";
import { MAX_OPTIONS } from "@/lib/domain/recipes";
import { parseInput } from "@/lib/domain/requests";
import type { JsonObject } from "@/lib/util/json";
import type { RecipeDefinition } from "./definition";
import { count, fieldProblem, fields, nonEmptyText, list, text } from "./fields";
import { DELEGATING_TOOLS } from "./tools";

const TOOLS = new Map([
  ["Read", ["read_file"]],
  ["Glob", ["list_files"]],
  ["LS", ["list_files"]],
  ["Grep", ["search_files"]],
  ["Write", ["write_file"]],
  ["Edit", ["edit_file"]],
  ["MultiEdit", ["edit_file"]],
  ["Bash", ["shell"]],
  ["Query", ["query", "read_file"]],
  ["WebFetch", ["web_fetch"]],
  ["WebSearch", ["web_search"]],
  ["AskUserQuestion", ["ask_user"]],
  ["Task", DELEGATING_TOOLS],
  ["Agent", DELEGATING_TOOLS],
]);

const WITHOUT_EFFECT = {
  permissionMode: "the chat's approval mode decides what needs asking",
  skills: "no skill is loaded",
  mcpServers: "only the MCP servers that an admin or the operator has added are used",
  hooks: "no hook runs",
  memory: "nothing is remembered between runs",
  isolation: "it works in the chat's workspace",
};

const names = z.preprocess(
  (value) =>
    typeof value === "string" ? (value.match(/[^\s,(]+(\([^)]*\))?/g) ?? undefined) : value,
  list(text, MAX_OPTIONS).optional(),
);

const frontMatter = fields({
  name: nonEmptyText,
  description: nonEmptyText,
  tools: names.optional(),
  disallowedTools: names.optional(),
  model: text.default("inherit"),
  maxTurns: count.optional(),
});

/** A Claude Code subagent: its front matter, and the body that is its system prompt. */
export function parseSubagentRecipe(head: JsonObject, body: string): RecipeDefinition {
  const {
    name,
    description,
    tools,
    disallowedTools = [],
    model,
    maxTurns,
  } = parseInput(frontMatter, head);
  if (!body.trim())
    throw fieldProblem("body", "the instructions after the front matter are missing");
  const needs = tools?.map((tool) => ({ field: "tools", name: tool, tools: toolsNamed(tool) }));
  const mayDelegate = needs?.some((need) => need.tools === DELEGATING_TOOLS) ?? true;
  // A pattern such as Bash(rm:*) cannot be held to, so it never gives a tool, and always withholds one.
  const withheld = disallowedTools.flatMap((tool) => toolsNamed(tool.replace(/\(.*/s, "")));
  const provider = model.includes("/") ? undefined : "anthropic";
  const isAlias = /^[a-z]+$/.test(model);
  const warnings = Object.entries(WITHOUT_EFFECT)
    .filter(([field]) => head[field])
    .map(([field, consequence]) => `${field}: this has no effect here, so ${consequence}.`);
  if (isAlias && model !== "inherit") {
    warnings.push(
      `model: "${model}" is Claude Code's own alias, so the usual model runs. A full name pins one.`,
    );
  }
  return {
    title: name,
    description,
    instructions: body.trim(),
    prompt: "",
    activities: [],
    parameters: [],
    subRecipes: [],
    model: isAlias ? undefined : { field: "model", provider, name: model },
    maxTurns,
    needs,
    withheldTools: mayDelegate ? withheld : [...withheld, ...DELEGATING_TOOLS],
    isLiteral: true,
    warnings,
  };
}

function toolsNamed(name: string): string[] {
  if (name === "*") return [name];
  if (!name.startsWith("mcp__")) return TOOLS.get(name) ?? [];
  return [name.split("__").length > 2 ? name : `${name}__*`];
}
