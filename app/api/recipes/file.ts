import { readBytes } from "@/app/api/_http/input";
import { recipeText, refuseOversizedRecipe } from "@/lib/domain/recipes";

/** The body is the file. */
export async function readRecipe(request: Request): Promise<string> {
  return recipeText(await readBytes(request, refuseOversizedRecipe));
}
