import {
  useInfiniteQuery,
  useMutation,
  useQuery,
  type UseInfiniteQueryResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import type { AuditEntry, AuditPage } from "@/lib/domain/audit";
import type { TeamRole } from "@/lib/domain/principal";
import type { ApiKey, Invite, NewApiKey, OneTimeLink, Teammate } from "@/lib/domain/team";
import { request } from "./http";
import { createMutationHook, type Mutation } from "./mutation";

/** `GET /api/<name>` answers `{ <name>: [...] }`. */
interface Lists {
  people: Teammate[];
  invites: Invite[];
  keys: ApiKey[];
}

const TEAM = "team";

export function useTeamList<Name extends keyof Lists>(name: Name): UseQueryResult<Lists[Name]> {
  return useQuery({
    queryKey: [TEAM, name],
    queryFn: async () => (await request<Lists>("GET", `/${name}`))[name],
  });
}

/** Refreshes every list, since one change can reach several: an admin's invitations go with them. */
const useChange = createMutationHook([TEAM], "onSettled");

export function useRemoveFromTeamList(list: keyof Lists, id: string): Mutation {
  return useChange(() => request("DELETE", `/${list}/${id}`));
}

export function useChangeRole(id: string): Mutation<TeamRole> {
  return useChange((role) => request("PATCH", `/people/${id}`, { role }));
}

export function useCreateInvite(): Mutation<TeamRole, OneTimeLink> {
  return useChange((role) => request("POST", "/invites", { role }));
}

export function useCreateResetLink(email: string | undefined): Mutation<void, OneTimeLink> {
  return useMutation({ mutationFn: () => request("POST", "/resets", { email }) });
}

export function useCreateApiKey(): Mutation<object, NewApiKey> {
  return useChange((fields) => request("POST", "/keys", fields));
}

export function useChangeOwnName(): Mutation<object> {
  return useChange((fields) => request("PATCH", "/me", fields));
}

export function useChangePassword(): Mutation<object> {
  return useMutation({ mutationFn: (fields) => request("POST", "/me/password", fields) });
}

export function useAuditLog(): UseInfiniteQueryResult<AuditEntry[]> {
  return useInfiniteQuery({
    queryKey: ["audit"],
    initialPageParam: "",
    queryFn: ({ pageParam }) => request<AuditPage>("GET", `/audit?before=${pageParam}`),
    getNextPageParam: ({ next }) => next?.toString(),
    select: ({ pages }) => pages.flatMap(({ entries }) => entries),
  });
}
