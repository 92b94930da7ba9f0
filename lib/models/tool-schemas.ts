import { isJsonObject, type Json, type JsonObject } from "@/lib/util/json";
import type { RequestProfile, ToolDefinition } from "./model";

const COMBINATORS = ["anyOf", "oneOf", "allOf"];
const REFUSED_AT_ROOT = [...COMBINATORS, "not", "enum"];
const HOLDS_SCHEMAS = [...COMBINATORS, "items", "prefixItems", "additionalProperties"];
const NAMES_SCHEMAS = ["properties", "$defs", "definitions"];

const portableTools = new WeakMap<RequestProfile, ToolDefinition[]>();

export function portableToolsOf(profile: RequestProfile): ToolDefinition[] {
  const tools = portableTools.get(profile) ?? profile.tools.map(portable);
  portableTools.set(profile, tools);
  return tools;
}

/**
 * A tool as every provider accepts it: the root is a plain object with properties, and each array
 * has items. Arguments are still checked against the tool's own schema.
 */
function portable({ name, description, parameters }: ToolDefinition): ToolDefinition {
  const entries = Object.entries(withItems(parameters) as JsonObject);
  const rules = Object.fromEntries(entries.filter(([key]) => REFUSED_AT_ROOT.includes(key)));
  const root = Object.fromEntries(entries.filter(([key]) => !(key in rules)));
  const branches = COMBINATORS.flatMap((key) => rules[key] ?? []).filter(isJsonObject);
  const properties = [...branches, root].flatMap((schema) =>
    Object.entries(schema.properties ?? {}),
  );
  const hasRules = Object.keys(rules).length > 0;
  return {
    name,
    description: hasRules
      ? `${description}\n\nThe arguments must also satisfy: ${JSON.stringify(rules)}`
      : description,
    parameters: {
      ...root,
      type: "object",
      properties: Object.fromEntries<Json>(properties),
    },
  };
}

function withItems(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(withItems);
  if (!isJsonObject(schema)) return schema;
  const copy = { ...schema };
  for (const key of HOLDS_SCHEMAS) if (copy[key]) copy[key] = withItems(copy[key]);
  for (const key of NAMES_SCHEMAS) {
    const named = copy[key];
    if (!isJsonObject(named)) continue;
    copy[key] = Object.fromEntries(
      Object.entries(named).map(([name, one]) => [name, withItems(one)]),
    );
  }
  if ([copy.type].flat().includes("array")) copy.items ??= {};
  return copy;
}
