import { useMutation, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { parseJson, type Json } from "@/lib/domain/json";
import { Problem } from "@/lib/domain/problem";
import type { SavedWorkflow } from "@/lib/domain/workflows";
import { changeHookFor, type Action } from "./action";
import { request } from "./http";

const KEY = ["workflows"];

const useChange = changeHookFor(KEY, "onSettled");

export function useSavedWorkflows(): UseQueryResult<SavedWorkflow[]> {
  return useQuery({
    queryKey: KEY,
    queryFn: async () =>
      (await request<{ workflows: SavedWorkflow[] }>("GET", "/workflows")).workflows,
  });
}

/** `args` is the text of a field, here and below. */
export function useSaveWorkflow(script: string): Action<{ name: string; args: string }> {
  return useChange(async ({ name, args }) =>
    request("POST", "/workflows", { name, script, args: argumentsIn(args) }),
  );
}

export function useRunWorkflow(id: string): Action<{ args: string }, { sessionId: string }> {
  return useMutation({
    mutationFn: async ({ args }) =>
      request("POST", `/workflows/${id}/runs`, { args: argumentsIn(args) }),
  });
}

export function useRemoveWorkflow(id: string): Action {
  return useChange(() => request("DELETE", `/workflows/${id}`));
}

function argumentsIn(text: string): Json {
  const args = parseJson(text.trim() || "{}");
  if (args === undefined) throw new Problem(400, "The arguments are not valid JSON.");
  return args;
}
