import { useSyncExternalStore } from "react";
import type { ListedChat } from "@/lib/domain/chats";
import type { TeamRole } from "@/lib/domain/principal";
import { Observed } from "./observed";

export const CHATS = { queryKey: ["chats"] };

interface LiveList {
  /**
   * The stream's last word on each chat, or null if it is gone. It is laid over the pages that were
   * fetched, so a slow page cannot undo a change.
   */
  heard: ReadonlyMap<string, ListedChat | null>;
  isDown: boolean;
  isSignedOut: boolean;
  /** As the server last said. Null until it has. */
  role: TeamRole | null;
  /** The chat in front of the person, which is read as fast as it is written. */
  readingId: string | null;
  /** How many chats call for the person. */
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
