import type { UseQueryResult } from "@tanstack/react-query";
import type { ChangedFiles, Comparison, Trial } from "@/lib/domain/trials";
import { request } from "../api/http";
import { useVersionedQuery } from "../inspector/use-outcomes";
import { useLive } from "../live/use-live";

/** Read again whenever the card of one of these children tells of a step or an ending. */
export function useComparisons(childIds: string[]): UseQueryResult<{ comparisons: Comparison[] }> {
  const children = childIds.join();
  const version = useLive(({ subtree }) =>
    JSON.stringify(
      childIds.map((id) => {
        const { activationId, status, usage, trials } = subtree.cards.get(id) ?? {};
        return [activationId, status, usage?.calls, trials];
      }),
    ),
  );
  return useVersionedQuery(
    `trials of ${children}`,
    ({ params }) => request("GET /sessions/{id}/trials", { params, query: { children } }),
    version,
  );
}

/** A conflict can arise at any time, so this is also read again after each refused adoption. */
export function useChangedFiles(trial: Trial, refusals: number): UseQueryResult<ChangedFiles> {
  const { id: trialId, status, state, usage, totalToolCalls } = trial;
  return useVersionedQuery(
    `changes of ${trialId}`,
    ({ params }) =>
      request("GET /sessions/{id}/trials/{trialId}/changes", { params: { ...params, trialId } }),
    [status, state, usage.calls, totalToolCalls, refusals].join(),
  );
}
