import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { StepView } from "@/lib/domain/steps";
import { request } from "../api/http";
import { useLive } from "../live/use-live";

/** Reads a step and its neighbours, and again whenever the session may have gained a step. */
export function useStep(sessionId: string, stepId: string): UseQueryResult<StepView> {
  const progress = useLive(({ session, subtree }) => {
    const { usage, status } = subtree.cards.get(sessionId) ?? session;
    return `${usage.calls} ${status}`;
  });
  return useQuery({
    queryKey: ["step", sessionId, stepId, progress],
    queryFn: () =>
      request("GET /sessions/{id}/steps/{step}", { params: { id: sessionId, step: stepId } }),
    placeholderData: (before, query) => (query?.queryKey[1] === sessionId ? before : undefined),
    refetchOnWindowFocus: false,
    // A request can be as large as a model's context.
    gcTime: 0,
  });
}
