import {
  useInfiniteQuery,
  useQuery,
  type UseInfiniteQueryResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import type { AuditEntry } from "@/lib/domain/audit";
import type { Teammate } from "@/lib/domain/team";
import { request } from "./http";
import { resourceQuery } from "./resource";

export function usePeople(): UseQueryResult<Teammate[]> {
  return useQuery({ ...resourceQuery("GET /people"), select: ({ people }) => people });
}

export function useAuditLog(): UseInfiniteQueryResult<AuditEntry[]> {
  return useInfiniteQuery({
    queryKey: ["audit"],
    initialPageParam: "",
    queryFn: ({ pageParam: before }) => request("GET /audit", { query: { before } }),
    getNextPageParam: ({ next }) => next?.toString(),
    select: ({ pages }) => pages.flatMap(({ entries }) => entries),
  });
}
