import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type {
  NewShare,
  Share,
  ShareList,
  SharingSettings,
  SharingSettingsInput,
} from "@/lib/domain/shares";
import { request } from "./http";
import { createMutationHook, type Mutation } from "./mutation";

const KEY = "sharing";

export function useShares(sessionId: string): UseQueryResult<ShareList> {
  return useQuery({
    queryKey: [KEY, sessionId],
    queryFn: () => request("GET /sessions/{id}/shares", { params: { id: sessionId } }),
  });
}

export function useSharingSettings(): UseQueryResult<SharingSettings> {
  return useQuery({ queryKey: [KEY], queryFn: () => request("GET /sharing") });
}

const useChange = createMutationHook([KEY], "onSettled");

export function useCreateShare(sessionId: string): Mutation<NewShare, Share> {
  return useChange((body) =>
    request("POST /sessions/{id}/shares", { params: { id: sessionId }, body }),
  );
}

export function useRevokeShare(id: string): Mutation {
  return useChange(() => request("DELETE /shares/{id}", { params: { id } }));
}

export function useChangeSharingSettings(): Mutation<SharingSettingsInput> {
  return useChange((body) => request("PUT /sharing", { body }));
}

/** Whether a URL points at localhost, and so would not work for anyone else. */
export function isLoopbackUrl(address: string): boolean {
  return /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(
    new URL(address).hostname,
  );
}
