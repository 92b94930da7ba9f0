import { OCTET_STREAM, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { readRecipeBody } from "@/app/api/recipes/file";
import type { RecipeCheck } from "@/lib/domain/recipes";
import { recipeQuery } from "@/lib/domain/requests";

export const POST = route(
  {
    summary: "Check a recipe without saving it",
    query: recipeQuery,
    takes: OCTET_STREAM,
    answer: json<RecipeCheck>(),
  },
  async ({ skein, principal, request, query: { name } }) =>
    skein.recipes.check(principal, { name, source: await readRecipeBody(request) }),
);
