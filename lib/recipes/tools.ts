import type { RecipeDefinition } from "./definition";

export const READING_TOOLS = ["list_files", "search_files", "read_file"];
export const WORKSPACE_TOOLS = [
  ...READING_TOOLS,
  "write_file",
  "edit_file",
  "save_text",
  "shell",
  "query",
];
export const WEB_TOOLS = ["web_fetch", "web_search"];
export const DELEGATING_TOOLS = ["delegate", "workflow", "map_rows"];

/** These are part of being an agent, so a recipe need not ask for them. */
const CORE_TOOLS = [
  ...DELEGATING_TOOLS,
  "list_agents",
  "agent_result",
  "send_message",
  "cancel_agent",
  "ask_user",
  "read_output",
  "final_output",
];

/** Whether a recipe with a list of tools gets this one only by naming it. */
export function isOptIn(tool: string): boolean {
  return !CORE_TOOLS.includes(tool);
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
