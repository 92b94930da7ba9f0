import { BYTES, RECIPE } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { readRecipe } from "@/app/api/recipes/file";

export const GET = route(
  { summary: "Read a recipe", params: RECIPE, answer: "recipeWithSource" },
  ({ skein, principal, params }) => skein.engine.recipes.get(principal, params.id),
);

export const PUT = route(
  { summary: "Replace a recipe's file", params: RECIPE, takes: BYTES, answer: "recipe" },
  async ({ skein, principal, request, params }) =>
    skein.engine.recipes.replace(principal, params.id, await readRecipe(request)),
);

export const DELETE = route(
  { summary: "Delete a recipe", params: RECIPE },
  ({ skein, principal, params }) => skein.engine.recipes.remove(principal, params.id),
);
