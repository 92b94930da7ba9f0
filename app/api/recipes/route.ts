import { OCTET_STREAM } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { readRecipeBody } from "@/app/api/recipes/file";
import { recipeQuery } from "@/lib/domain/requests";

export const GET = route(
  { summary: "List the recipes", answer: "recipes" },
  ({ skein, principal }) => skein.recipes.list(principal),
);

export const POST = route(
  {
    summary: "Import a recipe",
    query: recipeQuery,
    takes: OCTET_STREAM,
    status: 201,
    answer: "recipe",
  },
  async ({ skein, principal, request, query }) =>
    skein.recipes.add(principal, {
      name: query.name,
      source: await readRecipeBody(request),
    }),
);
