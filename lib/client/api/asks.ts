import { useMutation } from "@tanstack/react-query";
import type { Ask } from "@/lib/domain/asks";
import type { ApprovalChanges, NewAnswer } from "@/lib/domain/requests";
import { getOrCreate } from "@/lib/util/maps";
import { request } from "./http";
import type { Mutation } from "./mutation";

/** `sessionId` is the session that asked, or one of its ancestors. */
export function useAnswerAsk(
  sessionId: string,
  { id }: Ask,
  onSuccess: () => void,
): Mutation<NewAnswer> {
  const params = { id: sessionId, askId: id };
  return useMutation({
    mutationFn: (body) => request("POST /sessions/{id}/asks/{askId}", { params, body }),
    onSuccess,
  });
}

export function useChangeApprovals(chatId: string): Mutation<ApprovalChanges> {
  return useMutation({
    mutationFn: (body) =>
      request("PATCH /sessions/{id}/approvals", { params: { id: chatId }, body }),
  });
}

export interface AskGroup {
  key: string;
  label: string;
  asks: Ask[];
}

/** Approvals that one answer could cover belong together, and so do all questions. */
export function groupSimilarAsks(asks: Ask[]): AskGroup[] {
  const groups = new Map<string, AskGroup>();
  for (const ask of asks) {
    const { kind, title, scopes } = ask;
    const { key, label } =
      kind === "question"
        ? { key: kind, label: "questions" }
        : (scopes.alike ?? scopes.chat ?? { key: title, label: title });
    getOrCreate(groups, key, () => ({ key, label, asks: [] })).asks.push(ask);
  }
  return [...groups.values()];
}
