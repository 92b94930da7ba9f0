import { OCTET_STREAM } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { readRecipeBody } from "@/app/api/recipes/file";
import { recipeQuery } from "@/lib/domain/requests";

export const POST = route(
  {
    summary: "Check a recipe without saving it",
    query: recipeQuery,
    takes: OCTET_STREAM,
    answer: "recipeCheck",
  },
  async ({ skein, principal, request, query }) =>
    skein.recipes.check(principal, {
      name: query.name,
      source: await readRecipeBody(request),
    }),
);
