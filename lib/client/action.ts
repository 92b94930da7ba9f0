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
 * A hook for changes that are done once the queries under `queryKey` have been fetched again.
 * With `onSettled` they are fetched after a refusal too.
 */
export function changeHookFor(queryKey: QueryKey, when: "onSuccess" | "onSettled"): ChangeHook {
  return function useChange(mutationFn) {
    const client = useQueryClient();
    return useMutation({ mutationFn, [when]: () => client.invalidateQueries({ queryKey }) });
  };
}
