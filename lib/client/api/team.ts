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
import type { OneTimeLink, Teammate } from "@/lib/domain/team";
import { request } from "./http";
import type { Mutation } from "./mutation";
import { resourceQuery, useChange } from "./resource";
import { renewSignIn } from "./sign-in";

export function usePeople(): UseQueryResult<Teammate[]> {
  return useQuery({ ...resourceQuery("GET /people"), select: ({ people }) => people });
}

export function useRemovePerson(id: string): Mutation {
  return useChange(() => request("DELETE /people/{id}", { params: { id } }));
}

export function useChangeRole(id: string): Mutation<TeamRole> {
  return useChange((role) => request("PATCH /people/{id}", { params: { id }, body: { role } }));
}

export function useCreateResetLink(email = ""): Mutation<void, OneTimeLink> {
  return useMutation({ mutationFn: () => request("POST /resets", { body: { email } }) });
}

export function useChangeOwnName(): Mutation<string> {
  return useChange((name) => request("PATCH /me", { body: { name } }));
}

export function useChangePassword(): Mutation<BodyOf<"POST /me/password">> {
  return useChange((body) => renewSignIn(request("POST /me/password", { body })));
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
