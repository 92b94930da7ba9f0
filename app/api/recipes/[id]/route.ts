import { OCTET_STREAM, RECIPE_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { readRecipeBody } from "@/app/api/recipes/file";
import type { Recipe } from "@/lib/domain/recipes";

export const GET = route(
  { summary: "Read a recipe", params: RECIPE_PARAMS, answer: json<Recipe & { source: string }>() },
  ({ skein, principal, params }) => skein.recipes.get(principal, params.id),
);

export const PUT = route(
  {
    summary: "Replace a recipe's file",
    params: RECIPE_PARAMS,
    takes: OCTET_STREAM,
    answer: json<Recipe>(),
  },
  async ({ skein, principal, request, params }) =>
    skein.recipes.replace(principal, params.id, await readRecipeBody(request)),
);

export const DELETE = route(
  { summary: "Delete a recipe", params: RECIPE_PARAMS },
  ({ skein, principal, params }) => skein.recipes.remove(principal, params.id),
);
