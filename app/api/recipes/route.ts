import { BYTES } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { readRecipe } from "@/app/api/recipes/file";
import { recipeQuery } from "@/lib/domain/requests";

export const GET = route(
  { summary: "List the recipes", answer: "recipes" },
  ({ skein, principal }) => skein.engine.recipes.list(principal),
);

export const POST = route(
  { summary: "Import a recipe", query: recipeQuery, takes: BYTES, status: 201, answer: "recipe" },
  async ({ skein, principal, request, query }) =>
    skein.engine.recipes.add(principal, { name: query.name, source: await readRecipe(request) }),
);
