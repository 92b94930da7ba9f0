import {
  keepPreviousData,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
} from "@tanstack/react-query";
import type { SearchHit, SearchHitPage } from "@/lib/domain/search";
import { request } from "./http";

/** What matches `q`, newest first. The hits of the query before stay until these arrive. */
export function useSearchHits(q: string): UseInfiniteQueryResult<SearchHit[]> {
  return useInfiniteQuery({
    queryKey: ["hits", q],
    queryFn: ({ pageParam }) => {
      const query = new URLSearchParams({ q, ...(pageParam && { before: pageParam }) });
      return request<SearchHitPage>("GET", `/search?${query}`);
    },
    enabled: q !== "",
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap(({ hits }) => hits),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
}
