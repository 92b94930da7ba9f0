import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { UsageReport } from "@/lib/domain/usage";
import { request } from "./http";

export function useUsageReport(days: number): UseQueryResult<UsageReport> {
  return useQuery({
    queryKey: ["usage", days],
    queryFn: () => request("GET /usage", { query: { days } }),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
}
