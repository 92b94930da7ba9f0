import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useMemo, useRef } from "react";
import type { OddOnes } from "@/lib/domain/odd-ones";
import type { ChildResult, Receipt } from "@/lib/domain/receipts";
import type { Card } from "@/lib/domain/session";
import { request } from "../api/http";
import { hasEnded } from "../live/subtree";
import { useLive, useLiveSession } from "../live/use-live";

/** However fast children end, their outcomes are read no more often than this. */
const MIN_REFETCH_MS = 1_000;
/** The overview is open for most of a run, and each reading compares all of its children. */
const MIN_COMPARISON_MS = 3_000;

/** In order of creation. */
export function useDescendants(): Card[] {
  const id = useLive((state) => state.session.id);
  const cards = useLive((state) => state.subtree.cards);
  return useMemo(
    () =>
      [...cards.values()]
        .filter((card) => card.id !== id)
        .toSorted((a, b) => a.position - b.position),
    [cards, id],
  );
}

/** The count grows whenever one of these children ends, even if it is reopened at once. */
export function countSettledActivations(cards: Iterable<Card>): number {
  let endings = 0;
  for (const { activationNumber, status } of cards) {
    endings += hasEnded(status) ? activationNumber : activationNumber - 1;
  }
  return endings;
}

export function useResults(): UseQueryResult<{ results: ChildResult[] }> {
  const endings = useLive((state) => countSettledActivations(state.subtree.cards.values()));
  return useVersionedQuery(
    "results",
    (input) => request("GET /sessions/{id}/results", input),
    String(endings),
  );
}

export function useOddOnes(): UseQueryResult<OddOnes> {
  const endings = useLive((state) => countSettledActivations(state.subtree.cards.values()));
  return useVersionedQuery(
    "odd-ones",
    (input) => request("GET /sessions/{id}/odd-ones", input),
    String(endings),
    MIN_COMPARISON_MS,
  );
}

/** A receipt changes when a child ends, when the inbox empties, and when a step is stored. */
export function useReceipts(): UseQueryResult<{ receipts: Receipt[] }> {
  const version = useLive(({ subtree, session, messages }) =>
    [
      countSettledActivations(subtree.cards.values()),
      messages.at(-1)?.seq,
      session.treeUsage.calls,
    ].join(),
  );
  return useVersionedQuery(
    "receipts",
    (input) => request("GET /sessions/{id}/receipts", input),
    version,
  );
}

/** Reads a route of the live session, and again whenever `version` has changed since. */
export function useVersionedQuery<Answer>(
  name: string,
  read: (input: { params: { id: string }; shareToken?: string }) => Promise<Answer>,
  version: string,
  intervalMs = MIN_REFETCH_MS,
): UseQueryResult<Answer> {
  const shareToken = useLiveSession().visit?.token;
  const id = useLive((state) => state.session.id);
  const query = useQuery({
    queryKey: [name, id, shareToken],
    queryFn: () => read({ params: { id }, shareToken }),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const { refetch, isFetching } = query;
  const asked = useRef({ version, at: 0 });
  useEffect(() => {
    if (isFetching || version === asked.current.version) return undefined;
    const reread = (): void => {
      asked.current = { version, at: performance.now() };
      void refetch({ cancelRefetch: false });
    };
    const timer = setTimeout(reread, asked.current.at + intervalMs - performance.now());
    return () => clearTimeout(timer);
  }, [version, intervalMs, isFetching, refetch]);
  return query;
}
