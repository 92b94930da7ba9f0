import type { UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";
import type { ResultRowPage, RowsRunDetails } from "@/lib/domain/rows";
import type { ResultRowQuery } from "@/lib/domain/rows-requests";
import { countOpenCalls, isRowsCard, type RowsRunCard } from "@/lib/domain/workflows";
import { request } from "../api/http";
import { useInspectorLocation } from "../inspector/location";
import { countSettledActivations, useVersionedQuery } from "../inspector/use-outcomes";
import { useLive } from "../live/use-live";

/** The value of the Results tab's `run` that shows every child instead. */
export const ALL_CHILDREN = "all";

/** A page begins one step above the view, and is four long, which outlasts the tallest window. */
const PAGE_STEP = 50;
const PAGE_ROWS = 4 * PAGE_STEP;
const PAGE_REFETCH_MS = 500;
/** A search reads every row. */
const SEARCH_REFETCH_MS = 3_000;

/** The first row in view of each table, so that coming back from a child keeps the place. */
const places = new Map<string, number>();

/** The session's runs over rows, oldest first. */
export function useRuns(): RowsRunCard[] {
  return [...useLive((state) => state.workflows).values()].filter(isRowsCard);
}

/** The run that the Results tab shows: the address's, or else the newest. */
export function useShownRun(): RowsRunCard | undefined {
  const runs = useRuns();
  const { tab, get } = useInspectorLocation();
  if (tab !== "results" || get("run") === ALL_CHILDREN) return undefined;
  return runs.find(({ callId }) => callId === get("run")) ?? runs.at(-1);
}

/** The rows that confirming would run. */
export function countRowsLeft({ rows, completed, failed }: RowsRunCard): number {
  return rows.total - completed - failed;
}

/** Whether confirming would do anything. A run that failed may have only its output to write. */
export function hasRest(run: RowsRunCard): boolean {
  return countRowsLeft(run) > 0 || run.status === "failed";
}

/** Its estimate is kept up to date only while there is something to confirm. */
export function useRunDetails(run: RowsRunCard): UseQueryResult<RowsRunDetails> {
  const { callId, status, rows } = run;
  return useVersionedQuery(
    `run ${callId}`,
    ({ params, shareToken }) =>
      request("GET /sessions/{id}/rows/{callId}", { params: { ...params, callId }, shareToken }),
    status === "running" && !rows.overBudget ? status : `${status} ${countRowsLeft(run)}`,
  );
}

export type RowFilter = Pick<ResultRowQuery, "status" | "q">;

export interface LiveRows extends Pick<UseQueryResult, "error" | "refetch"> {
  /** The last that arrived, which stays while another is on its way. */
  page: (ResultRowPage & { offset: number }) | undefined;
  startsAt: number;
  onScroll: (index: number) => void;
}

/** The rows around those in view, read again as children start and end. */
export function useLiveRows(run: RowsRunCard, { status, q }: RowFilter): LiveRows {
  const { callId } = run;
  const table = useLive(({ session }) => `rows ${session.id} ${callId} ${status} ${q}`);
  const [startsAt] = useState(places.get(table) ?? 0);
  const [wanted, setWanted] = useState(offsetFor(startsAt));
  const [offset, setOffset] = useState(wanted);
  const [page, setPage] = useState<LiveRows["page"]>();
  const children = useLive(
    ({ subtree }) =>
      `${countSettledActivations(subtree.cards.values())} ${JSON.stringify(subtree.tally)}`,
  );
  const { data, error, refetch, isFetching } = useVersionedQuery(
    `${table} ${offset}`,
    async ({ params, shareToken }) => ({
      offset,
      ...(await request("GET /sessions/{id}/rows/{callId}/results", {
        params: { ...params, callId },
        query: { offset, limit: PAGE_ROWS, status, q },
        shareToken,
      })),
    }),
    `${children} ${countOpenCalls(run)}`,
    q ? SEARCH_REFETCH_MS : PAGE_REFETCH_MS,
  );
  if (data && data !== page) setPage(data);
  // However fast the table is scrolled, one page is asked for at a time.
  if (wanted !== offset && !isFetching) setOffset(wanted);
  const onScroll = (index: number): void => {
    places.set(table, index);
    setWanted(offsetFor(index));
  };
  // A filter may keep fewer rows than it did.
  return { page, error, refetch, startsAt: startsAt < (page?.total ?? 0) ? startsAt : 0, onScroll };
}

function offsetFor(index: number): number {
  return Math.max(0, Math.floor(index / PAGE_STEP) - 1) * PAGE_STEP;
}
