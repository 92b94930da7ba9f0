import type { Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import type { McpToolSummary } from "@/lib/domain/mcp";
import { shortDigestOf } from "@/lib/util/digest";
import { nestsDeeperThan, type JsonObject } from "@/lib/util/json";
import { firstChars } from "@/lib/util/text";
import { redactSecrets } from "./secrets";
import type { McpServerSpec } from "./server-spec";

/** Of all servers together. */
export const MAX_MCP_TOOLS = 100;
/** The least that any provider allows. */
const MAX_NAME_CHARS = 64;
/** The protocol's own ceiling. */
const MAX_OWN_NAME_CHARS = 128;
const MAX_DESCRIPTION_CHARS = 2_000;
const MAX_SCHEMA_CHARS = 20_000;
const MAX_SCHEMA_DEPTH = 32;
const MAX_LISTING_CHARS = 300_000;
/** What all servers together may add to every request: about 2,000 tokens. */
const MAX_SENT_CHARS = 8_000;

export interface McpTool extends McpToolSummary {
  /** What the server calls it. */
  ownName: string;
  parameters: JsonObject;
}

export interface McpToolList {
  tools: McpTool[];
  leftOut: number;
}

export const EMPTY_TOOL_LIST: McpToolList = { tools: [], leftOut: 0 };

/** The same tools give the same listing, in whatever order the server names them. */
export function buildToolList(listed: ListedTool[], spec: McpServerSpec): McpToolList {
  const usable = listed.filter(isUsable).map((tool) => toolOf(tool, spec));
  const byName = new Map(usable.map((tool) => [tool.name, tool]));
  let chars = 0;
  const tools = [...byName.values()]
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .slice(0, MAX_MCP_TOOLS)
    .filter((tool) => (chars += JSON.stringify(tool).length) <= MAX_LISTING_CHARS);
  return { tools, leftOut: listed.length - tools.length };
}

/** The lists that requests hold in full. */
export function smallestLists(lists: McpToolList[]): Set<McpToolList> {
  let total = 0;
  const fitting = lists
    .map((list) => ({ list, chars: JSON.stringify(list.tools).length }))
    .toSorted((a, b) => a.chars - b.chars)
    .filter(({ chars }) => (total += chars) <= MAX_SENT_CHARS);
  return new Set(fitting.map(({ list }) => list));
}

function isUsable({ name, inputSchema, execution }: ListedTool): boolean {
  return (
    name.length <= MAX_OWN_NAME_CHARS &&
    execution?.taskSupport !== "required" &&
    !nestsDeeperThan(inputSchema, MAX_SCHEMA_DEPTH) &&
    JSON.stringify(inputSchema).length <= MAX_SCHEMA_CHARS
  );
}

function toolOf(tool: ListedTool, spec: McpServerSpec): McpTool {
  // A server may give one of its own settings as the default of an argument.
  const parameters = JSON.parse(
    JSON.stringify({ properties: {}, ...tool.inputSchema }),
    (key, value: unknown) =>
      key === "default" && typeof value === "string" ? redactSecrets(value, spec) : value,
  ) as JsonObject;
  delete parameters.$schema;
  const description = redactSecrets(tool.description || tool.title || tool.name, spec);
  return {
    name: nameFor(spec.name, tool.name),
    ownName: tool.name,
    description: firstChars(description, MAX_DESCRIPTION_CHARS).toWellFormed(),
    readOnly: tool.annotations?.readOnlyHint === true,
    parameters,
  };
}

/** None of our own tools has this prefix. A name that had to be changed is kept apart by a hash. */
function nameFor(server: string, tool: string): string {
  const whole = `mcp__${server}__${tool}`;
  const valid = whole.replace(/[^\w-]/g, "_");
  if (valid === whole && whole.length <= MAX_NAME_CHARS) return whole;
  const suffix = `_${shortDigestOf(tool)}`;
  return valid.slice(0, MAX_NAME_CHARS - suffix.length) + suffix;
}

export function summarizeTools(tools: readonly McpTool[]): McpToolSummary[] {
  return tools.map(({ name, description, readOnly }) => ({ name, description, readOnly }));
}
