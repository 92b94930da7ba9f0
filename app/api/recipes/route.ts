import { OCTET_STREAM, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { readRecipeBody } from "@/app/api/recipes/file";
import type { Recipe } from "@/lib/domain/recipes";
import { recipeQuery } from "@/lib/domain/requests";
import { versionQuery } from "@/lib/domain/resource-requests";

export const GET = route(
  { summary: "List the recipes", answer: json<{ recipes: Recipe[] }>() },
  ({ skein, principal }) => skein.recipes.list(principal),
);

export const POST = route(
  {
    summary: "Import a recipe",
    query: recipeQuery.extend(versionQuery.shape),
    takes: OCTET_STREAM,
    status: 201,
    answer: json<Recipe>(),
  },
  async ({ skein, principal, request, query: { name, version } }) =>
    skein.recipes.add(principal, { name, source: await readRecipeBody(request) }, version),
);
