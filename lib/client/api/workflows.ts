import { useMutation, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { SavedWorkflow } from "@/lib/domain/workflows";
import { parseJson, type Json } from "@/lib/util/json";
import { Problem } from "@/lib/util/problem";
import { request } from "./http";
import { createMutationHook, type Mutation } from "./mutation";

const KEY = ["workflows"];

const useChange = createMutationHook(KEY, "onSettled");

export function useSavedWorkflows(): UseQueryResult<SavedWorkflow[]> {
  return useQuery({
    queryKey: KEY,
    queryFn: async () => (await request("GET /workflows")).workflows,
  });
}

/** `args` is the text of a field, here and below. */
export function useSaveWorkflow(script: string): Mutation<{ name: string; args: string }> {
  return useChange(async ({ name, args }) =>
    request("POST /workflows", { body: { name, script, args: parseArguments(args) } }),
  );
}

export function useRunWorkflow(id: string): Mutation<{ args: string }, { sessionId: string }> {
  return useMutation({
    mutationFn: async ({ args }) =>
      request("POST /workflows/{id}/runs", {
        params: { id },
        body: { args: parseArguments(args) },
      }),
  });
}

export function useRemoveWorkflow(id: string): Mutation {
  return useChange(() => request("DELETE /workflows/{id}", { params: { id } }));
}

function parseArguments(text: string): Json {
  const args = parseJson(text.trim() || "{}");
  if (args === undefined) throw new Problem(400, "The arguments are not valid JSON.");
  return args;
}
