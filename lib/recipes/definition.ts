import type { RecipeParameter, RecipeRetry, ParameterValues } from "@/lib/domain/recipes";
import type { JsonObject } from "@/lib/util/json";

/** Something that a file asks for, and the tools here that would provide it. */
export interface ToolNeed {
  field: string;
  name: string;
  /** A final `*` stands for any ending. */
  tools: string[];
}

interface SubRecipe {
  name: string;
  path: string;
  description?: string;
  values: ParameterValues;
  sequential: boolean;
}

/** The fields that are templates. */
export interface RecipeTexts {
  instructions: string;
  prompt: string;
  activities: string[];
  subRecipes: SubRecipe[];
  retry?: RecipeRetry;
}

/** A recipe that has been read and checked, whichever format it came in. */
export interface RecipeDefinition extends RecipeTexts {
  title: string;
  description: string;
  parameters: RecipeParameter[];
  model?: { field: string; provider?: string; name: string };
  temperature?: number;
  maxTurns?: number;
  schema?: JsonObject;
  /** Without a list, it has the tools of whoever starts it. */
  needs?: ToolNeed[];
  withheldTools: string[];
  /** Its texts are not templates, so braces in them are ordinary characters. */
  isLiteral: boolean;
  /** The warnings that apply on any server, whatever its tools and models. */
  warnings: string[];
}

/** One file, as it was when it was read. */
export interface RecipeVersion {
  /** A hash of the name and the source. */
  version: string;
  fileName: string;
  source: string;
  definition: RecipeDefinition;
}

export const RECIPE_OUT_OF_MEMORY =
  "The recipe or one of its templates needs more memory than it may have.";

/** Reads and renders within limits of time and memory. The host supplies it. */
export interface RecipeReader {
  read(source: string): Promise<RecipeDefinition>;
  render(definition: RecipeDefinition, values: ParameterValues): Promise<RecipeTexts>;
}
