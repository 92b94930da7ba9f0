import { Audit } from "@/lib/access/audit";
import type { Toolbox } from "@/lib/agent/tool";
import type { Clock } from "@/lib/domain/clock";
import { Problem } from "@/lib/domain/problem";
import type { Models } from "@/lib/models/model";
import type { RecipeReader } from "@/lib/recipes/definition";
import type { Launcher } from "@/lib/recipes/launch";
import type { Store } from "@/lib/store/store";
import { Fittings } from "./fittings";
import { RecipeLauncher } from "./launcher";
import { Library } from "./library";

interface RecipeParts {
  store: Store;
  clock: Clock;
  newId: () => string;
  models: Models;
  toolbox: Toolbox;
  recipeReader?: RecipeReader;
}

const refuse = (): Promise<never> => Promise.reject(new Problem(409, "This host runs no recipes."));

export function openRecipes(parts: RecipeParts): { library: Library; launcher: Launcher } {
  const { clock, newId, recipeReader: reader = { read: refuse, render: refuse } } = parts;
  const { database } = parts.store;
  const fittings = new Fittings(parts.models, parts.toolbox);
  const audit = new Audit(database, clock);
  const library = new Library({ database, audit, clock, newId, reader, fittings });
  return { library, launcher: new RecipeLauncher({ database, library, reader, fittings }) };
}
