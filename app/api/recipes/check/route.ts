import { BYTES } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { readRecipe } from "@/app/api/recipes/file";
import { recipeQuery } from "@/lib/domain/requests";

export const POST = route(
  {
    summary: "Check a recipe without saving it",
    query: recipeQuery,
    takes: BYTES,
    answer: "recipeCheck",
  },
  async ({ skein, principal, request, query }) =>
    skein.engine.recipes.check(principal, { name: query.name, source: await readRecipe(request) }),
);
