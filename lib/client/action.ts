import {
  useMutation,
  useQueryClient,
  type QueryKey,
  type UseMutationResult,
} from "@tanstack/react-query";

export type Action<Input = void, Answer = void> = UseMutationResult<Answer, Error, Input>;

type ChangeHook = <Input = void, Answer = void>(
  change: (input: Input) => Promise<Answer>,
) => Action<Input, Answer>;

/**
 * Creates a mutation hook that stays pending until the queries under `queryKey` are refetched.
 * With `onSettled` they are refetched after an error too.
 */
export function changeHookFor(queryKey: QueryKey, when: "onSuccess" | "onSettled"): ChangeHook {
  return function useChange(mutationFn) {
    const client = useQueryClient();
    return useMutation({ mutationFn, [when]: () => client.invalidateQueries({ queryKey }) });
  };
}
