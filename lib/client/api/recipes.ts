import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { Recipe, RecipeCheck, UsedRecipe } from "@/lib/domain/recipes";
import { NO_VERSION } from "@/lib/domain/resource";
import { errorMessage } from "@/lib/util/problem";
import { request } from "./http";
import { resourceQuery } from "./resource";

export type RecipeCheckResult = RecipeCheck | { error: string };

/** The recipe whose `@name` starts the text, and the words after it. */
export function parseRecipeMention(
  text: string,
  recipes: Recipe[],
): { recipe: Recipe; task: string } | undefined {
  const [, name, task = ""] = /^\s*@([^\s,:]+)[,:]?([^]*)$/.exec(text) ?? [];
  const recipe = recipes.find((one) => one.name === name);
  return recipe && { recipe, task: task.trim() };
}

export function useRecipes(enabled = true): UseQueryResult<Recipe[]> {
  return useQuery({ ...resourceQuery("GET /recipes"), enabled, select: ({ recipes }) => recipes });
}

export function useUsedRecipe(sessionId: string): UseQueryResult<UsedRecipe> {
  return useQuery({
    queryKey: ["used-recipe", sessionId],
    queryFn: () => request("GET /sessions/{id}/recipe", { params: { id: sessionId } }),
    staleTime: Infinity,
  });
}

export function useRecipeCheck(name: string, source: string): UseQueryResult<RecipeCheckResult> {
  return useQuery({
    queryKey: ["recipe-check", name, source],
    queryFn: (): Promise<RecipeCheckResult> =>
      request("POST /recipes/check", { query: { name }, body: new Blob([source]) }).catch(
        (error: unknown) => ({ error: errorMessage(error) }),
      ),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

/** It replaces an earlier import of the file only if it is given that one's version. */
export function importRecipe(name: string, body: Blob, version = NO_VERSION): Promise<Recipe> {
  return request("POST /recipes", { query: { name, version }, body });
}
