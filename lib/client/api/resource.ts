import {
  useMutation,
  useQuery,
  useQueryClient,
  type QueryKey,
  type UseQueryResult,
} from "@tanstack/react-query";
import type { AnswerOf, Argument, InputOf, JsonEndpoint } from "@/lib/api-client/endpoint";
import { request, type RequestOptions } from "./http";
import type { Mutation } from "./mutation";

type Readable = Extract<JsonEndpoint, `GET ${string}`>;
type ReadInput<Name extends Readable> = Argument<InputOf<Name> & RequestOptions>;

const RESOURCES = "resources";

/** For a query that needs more options than `useResource` gives it. */
export function resourceQuery<Name extends Readable>(
  endpoint: Name,
  ...input: ReadInput<Name>
): { queryKey: QueryKey; queryFn: () => Promise<AnswerOf<Name>> } {
  return { queryKey: [RESOURCES, endpoint, input], queryFn: () => request(endpoint, ...input) };
}

/** Reads a team resource, and again after every `useChange`. */
export function useResource<Name extends Readable>(
  endpoint: Name,
  ...input: ReadInput<Name>
): UseQueryResult<AnswerOf<Name>> {
  return useQuery(resourceQuery(endpoint, ...input));
}

/**
 * Changes a team resource, and stays pending until the page shows it. Every resource on screen is
 * read again, since one change can reach several: a new connection brings a price.
 */
export function useChange<Input = void, Answer = unknown>(
  send: (input: Input) => Promise<Answer>,
): Mutation<Input, Answer> {
  const client = useQueryClient();
  const refresh = (): Promise<void> => client.invalidateQueries({ queryKey: [RESOURCES] });
  // A refusal often means that the page is out of date.
  return useMutation({ mutationFn: send, onSuccess: refresh, onError: () => void refresh() });
}
