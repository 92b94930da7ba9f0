import type { Audit } from "@/lib/access/audit";
import type { Toolbox } from "@/lib/agent/tool-calls/tool";
import type { Models } from "@/lib/models/model";
import type { RecipeReader } from "@/lib/recipes/definition";
import type { Launcher } from "@/lib/recipes/launch";
import { RecipeLibrary } from "@/lib/services/recipe-library";
import { RecipeLauncher } from "@/lib/services/recipe-library/launcher";
import { RecipeResolver } from "@/lib/services/recipe-library/resolver";
import type { Store } from "@/lib/store/store";
import type { Clock } from "@/lib/util/clock";
import { Problem } from "@/lib/util/problem";

interface RecipeDeps {
  store: Store;
  audit: Audit;
  clock: Clock;
  newId: () => string;
  models: Models;
  toolbox: Toolbox;
  recipeReader?: RecipeReader;
}

const refuse = (): Promise<never> => Promise.reject(new Problem(409, "This host runs no recipes."));

export function openRecipes(deps: RecipeDeps): { library: RecipeLibrary; launcher: Launcher } {
  const { audit, clock, newId, recipeReader: reader = { read: refuse, render: refuse } } = deps;
  const { database } = deps.store;
  const resolver = new RecipeResolver(deps.models, deps.toolbox);
  const library = new RecipeLibrary({ database, audit, clock, newId, reader, resolver });
  return { library, launcher: new RecipeLauncher({ database, library, reader, resolver }) };
}
