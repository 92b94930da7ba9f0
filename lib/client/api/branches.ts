import { useQuery, useMutation } from "@tanstack/react-query";
import { nanoid } from "nanoid";
import { useState } from "react";
import type { BranchPoint, ChatVersions } from "@/lib/domain/branches";
import type { Message } from "@/lib/domain/message";
import type { Session } from "@/lib/domain/session";
import { getOrCreate } from "@/lib/util/maps";
import { textOfMessage } from "../chat/transcript-rows";
import { VERSIONS_QUERY } from "../live/chat-list-store";
import { seqOf } from "../live/excerpt";
import { request } from "./http";
import type { Mutation } from "./mutation";

/** One component enables the fetch, and the many transcript rows only read the cached result. */
export function useVersions(chatId: string, enabled: boolean): ChatVersions | undefined {
  return useQuery({
    queryKey: [...VERSIONS_QUERY.queryKey, chatId],
    queryFn: () => request("GET /sessions/{id}/branches", { params: { id: chatId } }),
    enabled,
    staleTime: 0,
  }).data;
}

export type ChatAccessSettings = Pick<Session, "visibility" | "memberIds">;

/** Removes the people whom `limit` excludes from a branch's access. Null if nobody is removed. */
export function narrowAccess(
  { visibility, memberIds }: ChatAccessSettings,
  limit: ChatAccessSettings,
): ChatAccessSettings | null {
  if (limit.visibility === "team") return null;
  if (visibility === "team") return limit;
  const kept = memberIds.filter((id) => limit.memberIds.includes(id));
  return kept.length < memberIds.length ? { visibility, memberIds: kept } : null;
}

/** With a text it edits the message at `seq`, and without one it regenerates. */
export function useCreateBranch(
  chatId: string,
  seq: number,
  open: (branchId: string) => void,
): Mutation<string | undefined> {
  // A request whose response was lost may have made the branch, so a retry reuses its id.
  const [ids] = useState(() => new Map<string | undefined, string>());
  return useMutation({
    mutationFn: async (text) => {
      const id = getOrCreate(ids, text, nanoid);
      const branch = await request("POST /sessions/{id}/branches", {
        params: { id: chatId },
        body: { id, seq, text },
      });
      open(branch.id);
    },
  });
}

/** The forks after which the first person's message or agent's reply is the one at `seq`. */
export function forksAt(
  seq: number,
  forks: BranchPoint[],
  messages: readonly Message[],
): BranchPoint[] {
  const [oldest] = messages;
  if (!oldest) return [];
  return forks.filter(({ afterSeq }) => {
    const first = messages.find(
      (message) => seqOf(message) > afterSeq && isPersonInputOrReply(message),
    );
    // An earlier one may not be loaded yet. Two hidden messages may lie between.
    return first?.seq === seq && seqOf(oldest) <= afterSeq + 3;
  });
}

function isPersonInputOrReply(message: Message): boolean {
  if (message.role === "assistant") return textOfMessage(message).trim() !== "";
  return message.author.kind === "person";
}
