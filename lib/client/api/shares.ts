import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { NewShare, Share, ShareList, SharingSettings } from "@/lib/domain/shares";
import { request, sessionPath } from "./http";
import { createMutationHook, type Mutation } from "./mutation";

const KEY = "sharing";

export function useShares(sessionId: string): UseQueryResult<ShareList> {
  return useQuery({
    queryKey: [KEY, sessionId],
    queryFn: () => request<ShareList>("GET", `${sessionPath(sessionId)}/shares`),
  });
}

export function useSharingSettings(): UseQueryResult<SharingSettings> {
  return useQuery({ queryKey: [KEY], queryFn: () => request<SharingSettings>("GET", "/sharing") });
}

const useChange = createMutationHook([KEY], "onSettled");

export function useCreateShare(sessionId: string): Mutation<NewShare, Share> {
  return useChange((terms) => request("POST", `${sessionPath(sessionId)}/shares`, terms));
}

export function useRevokeShare(id: string): Mutation {
  return useChange(() => request("DELETE", `/shares/${id}`));
}

export function useChangeSharingSettings(): Mutation<SharingSettings> {
  return useChange((settings) => request("PUT", "/sharing", settings));
}

/** Whether a URL points at localhost, and so would not work for anyone else. */
export function isLoopbackUrl(address: string): boolean {
  return /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(
    new URL(address).hostname,
  );
}
