import { readBytes, readQuery } from "@/app/api/_http/input";
import { recipeText, refuseOversizedRecipe, type RecipeFile } from "@/lib/domain/recipes";
import { recipeQuery } from "@/lib/domain/requests";

/** The body is the file, and `?name=` its name. */
export async function readRecipeFile(request: Request): Promise<RecipeFile> {
  const { name } = readQuery(request, recipeQuery);
  return { name, source: recipeText(await readBytes(request, refuseOversizedRecipe)) };
}
