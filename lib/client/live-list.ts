import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useSyncExternalStore } from "react";
import type { ListedChat } from "@/lib/domain/chats";
import { followList, type ListMessage } from "./list-stream";
import { Observed } from "./observed";

export const CHATS = { queryKey: ["chats"] };

interface LiveList {
  /**
   * The stream's last word on each chat, or null if it is gone. It is laid over the pages that were
   * fetched, so a slow page cannot undo a change.
   */
  heard: ReadonlyMap<string, ListedChat | null>;
  isDown: boolean;
  /** The chat in front of the person, which is read as fast as it is written. */
  readingId: string | null;
}

const AT_FIRST: LiveList = { heard: new Map(), isDown: false, readingId: null };
export const liveList = new Observed(AT_FIRST);

export function useLiveList<Value>(select: (list: LiveList) => Value): Value {
  const read = (): Value => select(liveList.get());
  return useSyncExternalStore(liveList.subscribe, read, () => select(AT_FIRST));
}

/** Keeps every list of chats on the page current, whether or not the tab is shown. */
export function useFollowedList(personId: string): void {
  const client = useQueryClient();
  useEffect(() => {
    async function catchUp(): Promise<void> {
      const { heard: before } = liveList.get();
      liveList.set({ isDown: false });
      // A first fetch that is under way may predate the stream, and would not be started again.
      await client.cancelQueries(CHATS);
      await client.invalidateQueries(CHATS);
      const since = [...liveList.get().heard].filter(([id, chat]) => before.get(id) !== chat);
      liveList.set({ heard: new Map(since) });
    }
    return listen(personId, (message) => {
      if (message.type === "ready") void catchUp();
      if (message.type === "down") liveList.set({ isDown: true });
      if (message.type !== "chats") return;
      const heard = new Map(liveList.get().heard);
      for (const chat of message.changed) heard.set(chat.id, chat);
      for (const id of message.removed) heard.set(id, null);
      liveList.set({ heard });
    });
  }, [client, personId]);
}

/** Over HTTP/1.1 a browser has six connections for all its tabs, so they share this stream. */
function listen(personId: string, onMessage: (message: ListMessage) => void): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const alone = (): void => void followList(onMessage, signal);
  const join = (): void => {
    const worker = new SharedWorker(new URL("./list-worker.ts", import.meta.url), {
      name: personId,
    });
    const leave = (): void => worker.port.postMessage("leaving");
    worker.addEventListener("error", alone, { once: true });
    worker.port.addEventListener("message", ({ data }) => onMessage(data as ListMessage), {
      signal,
    });
    worker.port.start();
    addEventListener("pagehide", leave, { signal });
    signal.addEventListener("abort", leave);
  };
  if (typeof SharedWorker === "undefined") alone();
  else {
    join();
    addEventListener("pageshow", ({ persisted }) => persisted && join(), { signal });
  }
  return () => listening.abort();
}
