import type { SessionRow } from "@/lib/db/schema/trees";
import type { BranchPoint, ChatVersions } from "@/lib/domain/branches";
import { owningSessionId } from "@/lib/store/history-ranges";
import { UNTITLED } from "./projection";

/** `family` holds the relatives that the reader may open, oldest first. No other is named. */
export function projectBranchVersions(chat: SessionRow, family: SessionRow[]): ChatVersions {
  const { branch } = chat;
  const origin = family.find(({ id }) => id === branch?.chatId);
  // The branches that share this chat's history up to the point where they diverge.
  const leaving = family.filter(
    (other) =>
      other.branch &&
      (other.inheritedSeq === 0 ||
        owningSessionId(other, other.inheritedSeq) === owningSessionId(chat, other.inheritedSeq)),
  );
  const places = [...new Set(leaving.map(({ inheritedSeq }) => inheritedSeq))];
  const forks = places.map((afterSeq): BranchPoint => {
    const here = leaving.filter(({ inheritedSeq }) => inheritedSeq === afterSeq);
    const own = owningSessionId(chat, afterSeq + 1);
    const ways = new Set([own, ...here.flatMap((other) => [other.id, other.branch?.replaces])]);
    const isOwnGone = !family.some(({ id }) => id === own);
    // If the reader cannot open the chat that wrote this version, this chat is listed instead.
    const shown = isOwnGone ? chat.id : own;
    const chatIds = family.map(({ id }) => id).filter((id) => ways.has(id) || id === shown);
    return { afterSeq, chatIds, current: chatIds.indexOf(shown) };
  });
  return {
    isBranch: branch !== null,
    origin:
      branch && origin ? { id: origin.id, title: origin.title ?? UNTITLED, seq: branch.seq } : null,
    forks: forks
      .filter(({ chatIds }) => chatIds.length > 1)
      .toSorted((a, b) => a.afterSeq - b.afterSeq),
    relatives: family
      .filter(({ id }) => id !== chat.id)
      .map(({ id, title, visibility, memberIds }) => {
        return { id, title: title ?? UNTITLED, visibility, memberIds };
      }),
  };
}
