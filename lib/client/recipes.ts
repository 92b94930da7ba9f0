import {
  keepPreviousData,
  queryOptions,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";
import { messageOf } from "@/lib/domain/problem";
import type { Recipe, RecipeCheck, UsedRecipe } from "@/lib/domain/recipes";
import { changeHookFor, type Action } from "./action";
import { request, sessionPath } from "./http";

export type Imported = { fileName: string } & ({ id: string } | { error: string });
export type Verdict = RecipeCheck | { error: string };

export const RECIPES = queryOptions({
  queryKey: ["recipes"],
  queryFn: async () => (await request<{ recipes: Recipe[] }>("GET", "/recipes")).recipes,
  staleTime: 0,
});

const named = (path: string, name: string): string => `${path}?${new URLSearchParams({ name })}`;

/** The recipe whose `@name` starts the text, and the words after it. */
export function recipeCalledIn(
  text: string,
  recipes: Recipe[],
): { recipe: Recipe; task: string } | undefined {
  const [, name, task = ""] = /^\s*@([^\s,:]+)[,:]?([^]*)$/.exec(text) ?? [];
  const recipe = recipes.find((one) => one.name === name);
  return recipe && { recipe, task: task.trim() };
}

export function useRecipes(enabled = true): UseQueryResult<Recipe[]> {
  return useQuery({ ...RECIPES, enabled });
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

export function useVerdict(name: string, source: string): UseQueryResult<Verdict> {
  return useQuery({
    queryKey: ["recipe-check", name, source],
    queryFn: (): Promise<Verdict> =>
      request<RecipeCheck>("POST", named("/recipes/check", name), new Blob([source])).catch(
        (error: unknown) => ({ error: messageOf(error) }),
      ),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

const useChange = changeHookFor(RECIPES.queryKey, "onSuccess");

/** If one file is rejected, the others are still imported. */
export function useImport(): Action<File[], Imported[]> {
  return useChange(async (files) => {
    const outcomes: Imported[] = [];
    for (const file of files) {
      const outcome = await request<Recipe>("POST", named("/recipes", file.name), file).then(
        ({ id }) => ({ id }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      outcomes.push({ fileName: file.name, ...outcome });
    }
    return outcomes;
  });
}

/** Adds one of the recipes that come with Skein. */
export function useAddStarter(name: string): Action {
  return useChange(async () => {
    const file = await (await fetch(`/recipes/${name}`)).blob();
    await request("POST", named("/recipes", name), file);
  });
}

export function useSaveRecipe(id: string | undefined): Action<{ name: string; source: string }> {
  return useChange(({ name, source }) =>
    request(
      id ? "PUT" : "POST",
      id ? `/recipes/${id}` : named("/recipes", name),
      new Blob([source]),
    ),
  );
}

export function useDeleteRecipe(id: string): Action {
  return useChange(() => request("DELETE", `/recipes/${id}`));
}
