import { useMutation, useQuery, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { parseJson, type Json } from "@/lib/domain/json";
import { Problem } from "@/lib/domain/problem";
import type { SavedWorkflow } from "@/lib/domain/workflows";
import { request } from "./http";
import type { Action } from "./session-actions";

const KEY = ["workflows"];

export function useSavedWorkflows(): UseQueryResult<SavedWorkflow[]> {
  return useQuery({
    queryKey: KEY,
    queryFn: async () =>
      (await request<{ workflows: SavedWorkflow[] }>("GET", "/workflows")).workflows,
  });
}

/** `args` is the text of a field, here and below. */
export function useSaveWorkflow(script: string): Action<{ name: string; args: string }> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: async ({ name, args }) =>
      request("POST", "/workflows", { name, script, args: argumentsIn(args) }),
    onSuccess: () => client.invalidateQueries({ queryKey: KEY }),
  });
}

export function useRunWorkflow(id: string): Action<{ args: string }, { sessionId: string }> {
  return useMutation({
    mutationFn: async ({ args }) =>
      request("POST", `/workflows/${id}/runs`, { args: argumentsIn(args) }),
  });
}

export function useRemoveWorkflow(id: string): Action {
  const client = useQueryClient();
  return useMutation({
    mutationFn: () => request("DELETE", `/workflows/${id}`),
    onSettled: () => client.invalidateQueries({ queryKey: KEY }),
  });
}

function argumentsIn(text: string): Json {
  const args = parseJson(text.trim() || "{}");
  if (args === undefined) throw new Problem(400, "The arguments are not valid JSON.");
  return args;
}
