import type { RecipeDefinition } from "./definition";

export const READING_TOOLS = ["list_files", "search_files", "read_file"];
export const WORKSPACE_TOOLS = [...READING_TOOLS, "write_file", "edit_file", "shell"];
export const WEB_TOOLS = ["web_fetch", "web_search"];
export const DELEGATING_TOOLS = ["delegate", "workflow"];

/** What an agent has only if its recipe's list names it. All else is part of being an agent. */
const OPT_IN_TOOLS = [...WORKSPACE_TOOLS, ...WEB_TOOLS, "mcp__*"];

export function isOptIn(tool: string): boolean {
  return matchesAny(tool, OPT_IN_TOOLS);
}

function matchesAny(tool: string, patterns: string[]): boolean {
  const name = tool.toLowerCase();
  return patterns
    .map((pattern) => pattern.toLowerCase())
    .some((one) => (one.endsWith("*") ? name.startsWith(one.slice(0, -1)) : name === one));
}

/** Undefined leaves the agent with `inherited`, where null means every tool. */
export function selectRecipeTools(
  { needs, withheldTools, retry }: RecipeDefinition,
  available: string[],
  inherited: string[] | null,
): string[] | undefined {
  if (!needs && withheldTools.length === 0 && !(retry && inherited)) return undefined;
  const wanted = needs?.flatMap(({ tools }) => tools);
  const isGiven = (tool: string): boolean =>
    wanted ? !isOptIn(tool) || matchesAny(tool, wanted) : (inherited?.includes(tool) ?? true);
  return available.filter(
    (tool) => (retry && tool === "shell") || (isGiven(tool) && !matchesAny(tool, withheldTools)),
  );
}

export function toolWarnings({ needs = [] }: RecipeDefinition, available: string[]): string[] {
  return needs
    .filter(({ tools }) => !available.some((tool) => matchesAny(tool, tools)))
    .map(({ field, name, tools }) => {
      const hint = tools[0]?.startsWith("mcp__")
        ? " A recipe starts no program and reaches no host: an admin or the operator can add an MCP server of that name."
        : "";
      return `${field}: "${name}" is not available here, so the agent runs without its tools.${hint}`;
    });
}
