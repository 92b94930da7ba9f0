import {
  useInfiniteQuery,
  useMutation,
  useQuery,
  type UseInfiniteQueryResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import type { BodyOf } from "@/lib/api-client/endpoint";
import type { AuditEntry } from "@/lib/domain/audit";
import type { TeamRole } from "@/lib/domain/principal";
import type { ApiKey, Invite, NewApiKey, OneTimeLink, Teammate } from "@/lib/domain/team";
import { request } from "./http";
import { createMutationHook, type Mutation } from "./mutation";

interface Lists {
  people: Teammate[];
  invites: Invite[];
  keys: ApiKey[];
}

const READ_LIST: { [Name in keyof Lists]: () => Promise<Lists[Name]> } = {
  people: async () => (await request("GET /people")).people,
  invites: async () => (await request("GET /invites")).invites,
  keys: async () => (await request("GET /keys")).keys,
};

const TEAM = "team";

export function useTeamList<Name extends keyof Lists>(name: Name): UseQueryResult<Lists[Name]> {
  return useQuery({
    queryKey: [TEAM, name],
    queryFn: READ_LIST[name],
  });
}

/** Refreshes every list, since one change can reach several: an admin's invitations go with them. */
const useChange = createMutationHook([TEAM], "onSettled");

export function useRemoveFromTeamList(list: keyof Lists, id: string): Mutation {
  return useChange(() =>
    list === "invites"
      ? request("DELETE /invites/{token}", { params: { token: id } })
      : request(`DELETE /${list}/{id}`, { params: { id } }),
  );
}

export function useChangeRole(id: string): Mutation<TeamRole> {
  return useChange((role) => request("PATCH /people/{id}", { params: { id }, body: { role } }));
}

export function useCreateInvite(): Mutation<TeamRole, OneTimeLink> {
  return useChange((role) => request("POST /invites", { body: { role } }));
}

export function useCreateResetLink(email = ""): Mutation<void, OneTimeLink> {
  return useMutation({ mutationFn: () => request("POST /resets", { body: { email } }) });
}

export function useCreateApiKey(): Mutation<string, NewApiKey> {
  return useChange((name) => request("POST /keys", { body: { name } }));
}

export function useChangeOwnName(): Mutation<string> {
  return useChange((name) => request("PATCH /me", { body: { name } }));
}

export function useChangePassword(): Mutation<BodyOf<"POST /me/password">> {
  return useChange((body) => request("POST /me/password", { body }));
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
