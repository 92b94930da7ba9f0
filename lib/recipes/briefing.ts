import type { RecipeParameter, ParameterValues } from "@/lib/domain/recipes";
import { asTitle } from "@/lib/util/text";
import type { RecipeDefinition } from "./definition";

const MAX_DESCRIPTION_CHARS = 240;
const MAX_LIBRARY_CHARS = 6_000;

export interface OfferedRecipe {
  name: string;
  definition: RecipeDefinition;
  description?: string;
  /** Preset, so the model is not asked for them. */
  values?: ParameterValues;
}

export const RESULT_BRIEFING =
  "# Your result\n\nThis chat runs a recipe that ends in a structured result. Hand it in by calling `final_output` once the work is done and your children have reported. A reply in text does not end it, so ask any question with `ask_user`, if you have that tool.";

export function subRecipeBriefing(offers: OfferedRecipe[]): string {
  return briefing("Your sub-recipes", offers.map(lineFor));
}

/** Describes as many recipes as fit, and only names the rest. */
export function libraryBriefing(offers: OfferedRecipe[]): string {
  let chars = 0;
  const lines = offers.map(lineFor).filter((line) => (chars += line.length) <= MAX_LIBRARY_CHARS);
  const others = offers.slice(lines.length).map(({ name }) => name);
  if (others.length > 0) lines.push(`- Also: ${others.join(", ")}`);
  return briefing("The team's recipes", lines);
}

function briefing(heading: string, lines: string[]): string {
  if (lines.length === 0) return "";
  return `# ${heading}\n\nEach is a ready-made agent. Where one fits, call \`delegate\` with its name as \`recipe\`, and its \`parameters\`. The recipe is its brief, so \`task\` need only add what that lacks.\n\n${lines.join("\n")}`;
}

function lineFor({ name, definition, description, values = {} }: OfferedRecipe): string {
  const open = definition.parameters.filter(({ key }) => !Object.hasOwn(values, key));
  const takes = open.length > 0 ? ` Parameters: ${open.map(describe).join("; ")}` : "";
  // No parameter has a value yet, so a description shows where one would go.
  const about = (description ?? definition.description).replace(/\{\{\s*(\w+)\s*\}\}/g, "<$1>");
  return `- ${name}: ${asTitle(about, MAX_DESCRIPTION_CHARS)}${takes}`;
}

function describe({ key, type, required, options = [], description }: RecipeParameter): string {
  const kind = type === "select" ? options.join("|") : type === "file" ? "a file's text" : type;
  return asTitle(
    `${key} (${kind}${required ? ", required" : ""}) ${description}`,
    MAX_DESCRIPTION_CHARS,
  );
}
