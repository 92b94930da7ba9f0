import { readChunks } from "@/app/api/_http/input";
import { decodeRecipeText, checkRecipeSize } from "@/lib/domain/recipes";
import { collectBytes } from "@/lib/util/chunks";

/** The body is the file. */
export async function readRecipeBody(request: Request): Promise<string> {
  return decodeRecipeText(await collectBytes(readChunks(request, checkRecipeSize)));
}
