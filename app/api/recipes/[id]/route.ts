import { OCTET_STREAM, RECIPE_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { readRecipeBody } from "@/app/api/recipes/file";
import type { Recipe } from "@/lib/domain/recipes";
import { versionQuery } from "@/lib/domain/resource-requests";

export const GET = route(
  { summary: "Read a recipe", params: RECIPE_PARAMS, answer: json<Recipe & { source: string }>() },
  ({ skein, principal, params }) => skein.recipes.get(principal, params.id),
);

export const PUT = route(
  {
    summary: "Replace a recipe's file",
    params: RECIPE_PARAMS,
    query: versionQuery,
    takes: OCTET_STREAM,
    answer: json<Recipe>(),
  },
  async ({ skein, principal, request, params, query }) =>
    skein.recipes.replace(principal, params.id, await readRecipeBody(request), query.version),
);

export const DELETE = route(
  { summary: "Delete a recipe", params: RECIPE_PARAMS, query: versionQuery },
  ({ skein, principal, params, query }) =>
    skein.recipes.remove(principal, params.id, query.version),
);
