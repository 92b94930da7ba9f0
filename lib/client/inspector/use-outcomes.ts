import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useMemo, useRef } from "react";
import type { ChildResult, Receipt } from "@/lib/domain/outcomes";
import type { Card } from "@/lib/domain/session";
import { hasEnded } from "../family";
import { request, sessionPath } from "../http";
import { useLive, useLiveSession } from "../use-live";

/** However fast children end, their outcomes are read no more often than this. */
const REREAD_MS = 1_000;

/** In order of creation. */
export function useDescendants(): Card[] {
  const id = useLive((state) => state.session.id);
  const cards = useLive((state) => state.family.cards);
  return useMemo(
    () =>
      [...cards.values()]
        .filter((card) => card.id !== id)
        .toSorted((a, b) => a.position - b.position),
    [cards, id],
  );
}

/** The count grows whenever one of these children ends, even if it is reopened at once. */
export function endingsOf(cards: Iterable<Card>): number {
  let endings = 0;
  for (const { activationNumber, status } of cards) {
    endings += hasEnded(status) ? activationNumber : activationNumber - 1;
  }
  return endings;
}

export function useResults(): UseQueryResult<{ results: ChildResult[] }> {
  const endings = useLive((state) => endingsOf(state.family.cards.values()));
  return useReread("results", String(endings));
}

/** A receipt changes when a child ends, when the inbox empties, and when a step is stored. */
export function useReceipts(): UseQueryResult<{ receipts: Receipt[] }> {
  const version = useLive(({ family, session, messages }) =>
    [endingsOf(family.cards.values()), messages.at(-1)?.seq, session.treeUsage.calls].join(),
  );
  return useReread("receipts", version);
}

/** Reads a route of the live session, and again whenever `version` has changed since. */
function useReread<Answer>(route: string, version: string): UseQueryResult<Answer> {
  const { visit } = useLiveSession();
  const path = `${sessionPath(useLive((state) => state.session.id))}/${route}`;
  const query = useQuery({
    queryKey: [path, visit?.token],
    queryFn: () => request<Answer>("GET", path, undefined, visit?.token),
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
    const timer = setTimeout(reread, asked.current.at + REREAD_MS - performance.now());
    return () => clearTimeout(timer);
  }, [version, isFetching, refetch]);
  return query;
}
