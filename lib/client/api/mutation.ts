import {
  useMutation,
  useQueryClient,
  type QueryKey,
  type UseMutationResult,
} from "@tanstack/react-query";

export type Mutation<Input = void, Answer = unknown> = UseMutationResult<Answer, Error, Input>;

type MutationHook = <Input = void, Answer = unknown>(
  change: (input: Input) => Promise<Answer>,
) => Mutation<Input, Answer>;

/**
 * Creates a mutation hook that stays pending until the queries under `queryKey` are refetched.
 * With `onSettled` they are refetched after an error too.
 */
export function createMutationHook(
  queryKey: QueryKey,
  when: "onSuccess" | "onSettled",
): MutationHook {
  return function useChange(mutationFn) {
    const client = useQueryClient();
    return useMutation({ mutationFn, [when]: () => client.invalidateQueries({ queryKey }) });
  };
}
