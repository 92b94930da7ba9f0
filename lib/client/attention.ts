import type { ListedChat } from "@/lib/domain/chats";

/** Why a chat calls for a person, in the words of a notification. */
export const CALLS = {
  mentioned: "You were mentioned.",
  waiting: "It is waiting for you.",
  failed: "Its turn failed.",
  unread: "There is something new.",
};
export type Call = keyof typeof CALLS;

/** A chat that is still at work has nothing final to say, so it calls only if it needs someone. */
export function callOf(chat: ListedChat, canAnswer: boolean): Call | null {
  if (chat.mentioned) return "mentioned";
  if (canAnswer && chat.openAsks > 0) return "waiting";
  if (!chat.unread || chat.busy) return null;
  if (chat.pause?.reason === "error") return "failed";
  return canAnswer && chat.pause?.reason === "budget" ? "waiting" : "unread";
}

/** Whatever happens in a chat of the whole team is too much to interrupt everyone with. */
export function isWorthInterrupting(chat: ListedChat, personId: string): boolean {
  const isTheirs = chat.ownerId === personId || chat.visibility !== "team";
  return chat.mentioned || chat.shelf === "pinned" || isTheirs;
}
