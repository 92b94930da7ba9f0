import {
  keepPreviousData,
  queryOptions,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";
import type { Recipe, RecipeCheck, UsedRecipe } from "@/lib/domain/recipes";
import { errorMessage } from "@/lib/util/problem";
import { request, sessionPath } from "./http";
import { createMutationHook, type Mutation } from "./mutation";

export type RecipeImportResult = { fileName: string } & ({ id: string } | { error: string });
export type RecipeCheckResult = RecipeCheck | { error: string };

export const RECIPES_QUERY = queryOptions({
  queryKey: ["recipes"],
  queryFn: async () => (await request<{ recipes: Recipe[] }>("GET", "/recipes")).recipes,
  staleTime: 0,
});

const withNameParam = (path: string, name: string): string =>
  `${path}?${new URLSearchParams({ name })}`;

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
    queryFn: async () => (await request<{ source: string }>("GET", `/recipes/${id}`)).source,
    gcTime: 0,
  });
}

export function useUsedRecipe(sessionId: string): UseQueryResult<UsedRecipe> {
  return useQuery({
    queryKey: ["used-recipe", sessionId],
    queryFn: () => request<UsedRecipe>("GET", `${sessionPath(sessionId)}/recipe`),
    staleTime: Infinity,
  });
}

export function useRecipeCheck(name: string, source: string): UseQueryResult<RecipeCheckResult> {
  return useQuery({
    queryKey: ["recipe-check", name, source],
    queryFn: (): Promise<RecipeCheckResult> =>
      request<RecipeCheck>("POST", withNameParam("/recipes/check", name), new Blob([source])).catch(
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
      const outcome = await request<Recipe>(
        "POST",
        withNameParam("/recipes", file.name),
        file,
      ).then(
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
    await request("POST", withNameParam("/recipes", name), file);
  });
}

export function useSaveRecipe(id: string | undefined): Mutation<{ name: string; source: string }> {
  return useChange(({ name, source }) =>
    request(
      id ? "PUT" : "POST",
      id ? `/recipes/${id}` : withNameParam("/recipes", name),
      new Blob([source]),
    ),
  );
}

export function useDeleteRecipe(id: string): Mutation {
  return useChange(() => request("DELETE", `/recipes/${id}`));
}
