import { useSyncExternalStore } from "react";
import type { ListedChat } from "@/lib/domain/chats";
import type { TeamRole } from "@/lib/domain/principal";
import { ExternalStore } from "../state/external-store";

export const CHATS_QUERY = { queryKey: ["chats"] };
export const VERSIONS_QUERY = { queryKey: ["versions"] };

interface ChatListState {
  /**
   * The latest streamed state of each chat, or null if it is gone. It overrides the pages that were
   * fetched, so a slow page cannot undo a change.
   */
  updates: ReadonlyMap<string, ListedChat | null>;
  isDown: boolean;
  /** The person's role as the stream last reported it. Null until the stream is ready. */
  role: TeamRole | null;
  /** The chat that the person is viewing. Its new messages count as read at once. */
  readingChatId: string | null;
  /** How many chats need the person's attention. */
  attentionCount: number;
}

const INITIAL_STATE: ChatListState = {
  updates: new Map(),
  isDown: false,
  role: null,
  readingChatId: null,
  attentionCount: 0,
};
export const chatListStore = new ExternalStore(INITIAL_STATE);

export function useChatListStore<Value>(select: (list: ChatListState) => Value): Value {
  const read = (): Value => select(chatListStore.get());
  return useSyncExternalStore(chatListStore.subscribe, read, () => select(INITIAL_STATE));
}
