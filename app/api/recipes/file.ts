import { readBytes } from "@/app/api/_http/input";
import { decodeRecipeText, checkRecipeSize } from "@/lib/domain/recipes";

/** The body is the file. */
export async function readRecipeBody(request: Request): Promise<string> {
  return decodeRecipeText(await readBytes(request, checkRecipeSize));
}
