import { MAX_LINKED_RECIPES, type SubRecipeVersions } from "@/lib/domain/recipes";
import { Problem } from "@/lib/util/problem";
import type { RecipeVersion } from "./definition";

export interface LinkedRecipes {
  /** The recipe first, then every sub-recipe beneath it. */
  versions: RecipeVersion[];
  links: SubRecipeVersions;
  missing: string[];
}

/** Resolves a sub-recipe's path against its parent's, and returns the segments. It reads no disk. */
export function resolveSubRecipePath(parentName: string, path: string): string[] {
  const given = path.replace(/^\{\{\s*recipe_dir\s*\}\}/, ".");
  const steps: string[] = [];
  const whole = /^(\/|[a-z]:)/i.test(given) ? given : `${parentName}/../${given}`;
  for (const step of whole.split(/[\\/]/)) {
    if (step === "..") steps.pop();
    else if (step !== "." && step !== "") steps.push(step);
  }
  return steps;
}

/** Finds sub-recipes by file name. Of namesakes, the longest shared path wins, then the first. */
export function linkSubRecipes(root: RecipeVersion, candidates: RecipeVersion[]): LinkedRecipes {
  const versions = new Set([root]);
  const links: SubRecipeVersions = {};
  const missing = new Set<string>();
  for (const parent of versions) {
    links[parent.version] = parent.definition.subRecipes.flatMap(({ path }) => {
      const found = bestMatch(resolveSubRecipePath(parent.fileName, path), parent, candidates);
      if (found) versions.add(found);
      else missing.add(path);
      return found?.version ?? [];
    });
    if (versions.size > MAX_LINKED_RECIPES) break;
  }
  return { versions: [...versions], links, missing: [...missing] };
}

export function checkRecipeCount(recipes: number): void {
  if (recipes <= MAX_LINKED_RECIPES) return;
  throw new Problem(400, `sub_recipes: at most ${MAX_LINKED_RECIPES} recipes can run together`);
}

export function checkLinksComplete({ versions, missing }: LinkedRecipes): void {
  checkRecipeCount(versions.length);
  if (missing.length === 0) return;
  throw new Problem(
    400,
    `sub_recipes: import these first, since they are missing: ${missing.join(", ")}`,
  );
}

function bestMatch(
  wanted: string[],
  parent: RecipeVersion,
  candidates: RecipeVersion[],
): RecipeVersion | undefined {
  let best: RecipeVersion | undefined;
  let bestScore = 0;
  for (const candidate of candidates) {
    const steps = resolveSubRecipePath("", candidate.fileName);
    const isExact = steps.join("/") === wanted.join("/");
    // `sub/recipe.yaml` in `recipe.yaml` means another file.
    if (candidate.fileName === parent.fileName && !isExact) continue;
    const shared = wanted.toReversed().findIndex((step, at) => step !== steps.at(-1 - at));
    const score = isExact ? Infinity : shared < 0 ? wanted.length : shared;
    if (score > bestScore) [best, bestScore] = [candidate, score];
  }
  return best;
}
