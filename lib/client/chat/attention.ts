import type { ListedChat } from "@/lib/domain/chats";

/** The notification text for each reason that a chat needs attention. */
export const ATTENTION_MESSAGES = {
  mentioned: "You were mentioned.",
  waiting: "It is waiting for you.",
  failed: "Its turn failed.",
  unread: "There is something new.",
};
export type AttentionReason = keyof typeof ATTENTION_MESSAGES;

/** A busy chat has no final reply yet, so it needs attention only for a mention or an ask. */
export function attentionReasonOf(chat: ListedChat, canAnswer: boolean): AttentionReason | null {
  if (chat.mentioned) return "mentioned";
  if (canAnswer && chat.openAsks > 0) return "waiting";
  if (!chat.unread || chat.busy) return null;
  if (chat.pause?.reason === "error") return "failed";
  return canAnswer && chat.pause && chat.pause.reason !== "stopped" ? "waiting" : "unread";
}

/** A team-wide chat notifies only its owner and those who pinned it or were mentioned. */
export function shouldNotify(chat: ListedChat, personId: string): boolean {
  const isTheirs = chat.ownerId === personId || chat.visibility !== "team";
  return chat.mentioned || chat.shelf === "pinned" || isTheirs;
}
