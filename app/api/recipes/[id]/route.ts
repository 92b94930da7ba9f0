import { OCTET_STREAM, RECIPE_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { readRecipeBody } from "@/app/api/recipes/file";

export const GET = route(
  { summary: "Read a recipe", params: RECIPE_PARAMS, answer: "recipeWithSource" },
  ({ skein, principal, params }) => skein.recipes.get(principal, params.id),
);

export const PUT = route(
  {
    summary: "Replace a recipe's file",
    params: RECIPE_PARAMS,
    takes: OCTET_STREAM,
    answer: "recipe",
  },
  async ({ skein, principal, request, params }) =>
    skein.recipes.replace(principal, params.id, await readRecipeBody(request)),
);

export const DELETE = route(
  { summary: "Delete a recipe", params: RECIPE_PARAMS },
  ({ skein, principal, params }) => skein.recipes.remove(principal, params.id),
);
