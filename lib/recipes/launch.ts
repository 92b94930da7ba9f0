import type { RecipeChoice, RecipeFile, RecipeSetup } from "@/lib/domain/recipes";
import type { Agent } from "@/lib/store/tree";
import type { JsonObject } from "@/lib/util/json";
import type { RecipeVersion } from "./definition";

/** All that a recipe and its values decide about a new session. */
export interface RecipeLaunch {
  title: string;
  /** Empty if it has none. */
  prompt: string;
  setup: RecipeSetup;
  model?: string;
  tools?: string[];
  schema?: JsonObject;
  /** The parent's own recipe declares it. */
  isSubRecipe?: true;
  /** To be kept with the tree, in the batch that creates the session. */
  versions: RecipeVersion[];
}

/** How the engine turns a recipe's name into a session. Each refusal names its field. */
export interface Launcher {
  /** A chat without a recipe is only told what the library holds. */
  forChat(choice: RecipeChoice & { recipeFiles?: RecipeFile[] }): Promise<Partial<RecipeLaunch>>;
  /** The parent's own sub-recipes come before the library. */
  forChild(parent: Agent, choice: RecipeChoice): Promise<RecipeLaunch>;
}
