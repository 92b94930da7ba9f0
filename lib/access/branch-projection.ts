import type { SessionRow } from "@/lib/db/schema/trees";
import type { BranchPoint, ChatVersions } from "@/lib/domain/branches";
import { owningSessionId } from "@/lib/store/history-ranges";
import { getOrCreate } from "@/lib/util/maps";
import { UNTITLED } from "./projection";

/** `family` holds the relatives that the reader may open, oldest first. No other is named. */
export function projectBranchVersions(chat: SessionRow, family: SessionRow[]): ChatVersions {
  const { branch } = chat;
  const origin = family.find(({ id }) => id === branch?.chatId);
  // A branch's sources also tell where a relative that is gone had left the others.
  const places = new Set([
    0,
    ...family.flatMap((one) => one.branch?.sources.map(({ throughSeq }) => throughSeq) ?? []),
  ]);
  const forks = [...places].map((afterSeq) => forkAt(afterSeq, chat, family));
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

/** Each version of what follows a row is known by the chat that wrote it, which may be gone. */
function forkAt(afterSeq: number, chat: SessionRow, family: SessionRow[]): BranchPoint {
  const versionOf = (one: SessionRow): string => owningSessionId(one, afterSeq + 1);
  const alike = family.filter(
    (one) => afterSeq === 0 || owningSessionId(one, afterSeq) === owningSessionId(chat, afterSeq),
  );
  // The oldest chat that shows a version stands for it, which is its writer if that is still there.
  const chatByVersion = new Map<string, string>();
  for (const one of alike) getOrCreate(chatByVersion, versionOf(one), () => one.id);
  const current = [...chatByVersion.keys()].indexOf(versionOf(chat));
  return { afterSeq, chatIds: [...chatByVersion.values()], current };
}
