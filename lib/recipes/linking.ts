import { Problem } from "@/lib/domain/problem";
import { MAX_LINKED_RECIPES, type Links } from "@/lib/domain/recipes";
import type { Version } from "./definition";

export interface Linked {
  /** The recipe first, then every sub-recipe beneath it. */
  versions: Version[];
  links: Links;
  missing: string[];
}

/** Resolves a sub-recipe's path against its parent's, and returns the segments. It reads no disk. */
export function pathFrom(parentName: string, path: string): string[] {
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
export function link(root: Version, candidates: Version[]): Linked {
  const versions = new Set([root]);
  const links: Links = {};
  const missing = new Set<string>();
  for (const parent of versions) {
    links[parent.version] = parent.definition.subRecipes.flatMap(({ path }) => {
      const found = bestMatch(pathFrom(parent.fileName, path), parent, candidates);
      if (found) versions.add(found);
      else missing.add(path);
      return found?.version ?? [];
    });
    if (versions.size > MAX_LINKED_RECIPES) break;
  }
  return { versions: [...versions], links, missing: [...missing] };
}

export function refuseTooMany(recipes: number): void {
  if (recipes <= MAX_LINKED_RECIPES) return;
  throw new Problem(400, `sub_recipes: at most ${MAX_LINKED_RECIPES} recipes can run together`);
}

export function refuseIncomplete({ versions, missing }: Linked): void {
  refuseTooMany(versions.length);
  if (missing.length === 0) return;
  throw new Problem(
    400,
    `sub_recipes: import these first, since they are missing: ${missing.join(", ")}`,
  );
}

function bestMatch(wanted: string[], parent: Version, candidates: Version[]): Version | undefined {
  let best: Version | undefined;
  let bestScore = 0;
  for (const candidate of candidates) {
    const steps = pathFrom("", candidate.fileName);
    const isExact = steps.join("/") === wanted.join("/");
    // `sub/recipe.yaml` in `recipe.yaml` means another file.
    if (candidate.fileName === parent.fileName && !isExact) continue;
    const shared = wanted.toReversed().findIndex((step, at) => step !== steps.at(-1 - at));
    const score = isExact ? Infinity : shared < 0 ? wanted.length : shared;
    if (score > bestScore) [best, bestScore] = [candidate, score];
  }
  return best;
}
