import { useSyncExternalStore } from "react";
import type { ListedChat } from "@/lib/domain/chats";
import type { TeamRole } from "@/lib/domain/principal";
import { Observed } from "./observed";

export const CHATS = { queryKey: ["chats"] };

interface LiveList {
  /**
   * The latest streamed state of each chat, or null if it is gone. It overrides the pages that were
   * fetched, so a slow page cannot undo a change.
   */
  heard: ReadonlyMap<string, ListedChat | null>;
  isDown: boolean;
  isSignedOut: boolean;
  /** The person's role as the stream last reported it. Null until the stream is ready. */
  role: TeamRole | null;
  /** The chat that the person is viewing. Its new messages count as read at once. */
  readingId: string | null;
  /** How many chats need the person's attention. */
  calling: number;
}

const AT_FIRST: LiveList = {
  heard: new Map(),
  isDown: false,
  isSignedOut: false,
  role: null,
  readingId: null,
  calling: 0,
};
export const liveList = new Observed(AT_FIRST);

export function useLiveList<Value>(select: (list: LiveList) => Value): Value {
  const read = (): Value => select(liveList.get());
  return useSyncExternalStore(liveList.subscribe, read, () => select(AT_FIRST));
}
