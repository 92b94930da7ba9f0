import {
  keepPreviousData,
  queryOptions,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";
import type { Recipe, RecipeCheck, UsedRecipe } from "@/lib/domain/recipes";
import { errorMessage } from "@/lib/util/problem";
import { request } from "./http";
import { createMutationHook, type Mutation } from "./mutation";

export type RecipeImportResult = { fileName: string } & ({ id: string } | { error: string });
export type RecipeCheckResult = RecipeCheck | { error: string };

export const RECIPES_QUERY = queryOptions({
  queryKey: ["recipes"],
  queryFn: async () => (await request("GET /recipes")).recipes,
  staleTime: 0,
});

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
  return useQuery({ ...RECIPES_QUERY, enabled });
}

export function useRecipeSource(id: string): UseQueryResult<string> {
  return useQuery({
    queryKey: ["recipe-source", id],
    queryFn: async () => (await request("GET /recipes/{id}", { params: { id } })).source,
    gcTime: 0,
  });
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

const useChange = createMutationHook(RECIPES_QUERY.queryKey, "onSuccess");

/** If one file is rejected, the others are still imported. */
export function useImportRecipes(): Mutation<File[], RecipeImportResult[]> {
  return useChange(async (files) => {
    const outcomes: RecipeImportResult[] = [];
    for (const file of files) {
      const outcome = await request("POST /recipes", {
        query: { name: file.name },
        body: file,
      }).then(
        ({ id }) => ({ id }),
        (error: unknown) => ({ error: errorMessage(error) }),
      );
      outcomes.push({ fileName: file.name, ...outcome });
    }
    return outcomes;
  });
}

/** Adds one of the recipes that come with Skein. */
export function useAddStarterRecipe(name: string): Mutation {
  return useChange(async () => {
    const file = await (await fetch(`/recipes/${name}`)).blob();
    await request("POST /recipes", { query: { name }, body: file });
  });
}

export function useSaveRecipe(id: string | undefined): Mutation<{ name: string; source: string }> {
  return useChange(({ name, source }) => {
    const body = new Blob([source]);
    return id
      ? request("PUT /recipes/{id}", { params: { id }, body })
      : request("POST /recipes", { query: { name }, body });
  });
}

export function useDeleteRecipe(id: string): Mutation {
  return useChange(() => request("DELETE /recipes/{id}", { params: { id } }));
}
