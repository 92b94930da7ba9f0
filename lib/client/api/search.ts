import {
  keepPreviousData,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
} from "@tanstack/react-query";
import type { SearchHit } from "@/lib/domain/search";
import { request } from "./http";

export const HITS_QUERY = { queryKey: ["hits"] };

/** What matches `q`, newest first. The hits of the query before stay until these arrive. */
export function useSearchHits(q: string): UseInfiniteQueryResult<SearchHit[]> {
  return useInfiniteQuery({
    queryKey: [...HITS_QUERY.queryKey, q],
    queryFn: ({ pageParam: before }) => request("GET /search", { query: { q, before } }),
    enabled: q !== "",
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap(({ hits }) => hits),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
}
