import { useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { followList, type ListMessage } from "./list-stream";
import { CHATS, liveList } from "./live-list";

/** Keeps every list of chats on the page current, whether or not the tab is shown. */
export function useFollowedList(personId: string): void {
  const client = useQueryClient();
  useEffect(() => {
    async function catchUp(): Promise<void> {
      const { heard: before } = liveList.get();
      // A first fetch that is under way may predate the stream, and would not be started again.
      await client.cancelQueries(CHATS);
      await client.invalidateQueries(CHATS);
      const since = [...liveList.get().heard].filter(([id, chat]) => before.get(id) !== chat);
      liveList.set({ heard: new Map(since) });
    }
    return listen(personId, (message) => {
      if (message.type === "ready") {
        liveList.set({ isDown: false, isSignedOut: false, role: message.role });
        void catchUp();
      }
      if (message.type === "signed-out") liveList.set({ isSignedOut: true });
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
