import { type QueryClient, type QueryFilters, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import type { ListedChat } from "@/lib/domain/chats";
import { noteOutageEnded } from "../api/outages";
import { HITS_QUERY } from "../api/search";
import { checkSignIn } from "../api/sign-in";
import { CHATS_QUERY, chatListStore, VERSIONS_QUERY } from "./chat-list-store";
import { followChatList, type ChatListMessage } from "./chat-list-stream";

/** Keeps every list of chats or versions on the page current, whether or not the tab is shown. */
export function useChatListStream(personId: string): void {
  const client = useQueryClient();
  useEffect(() => {
    async function catchUp(): Promise<void> {
      const { updates: before } = chatListStore.get();
      void readAgain(client, VERSIONS_QUERY);
      void readAgain(client, HITS_QUERY);
      await readAgain(client, CHATS_QUERY);
      const since = [...chatListStore.get().updates].filter(
        ([id, chat]) => before.get(id) !== chat,
      );
      chatListStore.set({ updates: new Map(since) });
    }
    return listen(personId, (message) => {
      if (message.type === "ready") {
        if (chatListStore.get().isDown) noteOutageEnded();
        chatListStore.set({ isDown: false, role: message.role });
        void catchUp();
      }
      if (message.type === "refused") void checkSignIn();
      if (message.type === "down") chatListStore.set({ isDown: true });
      if (message.type !== "chats") return;
      const updates = new Map(chatListStore.get().updates);
      const mayChangeVersions = (chat: ListedChat): boolean =>
        asRelative(chat) !== asRelative(updates.get(chat.id));
      if (message.removed.length > 0 || message.changed.some(mayChangeVersions)) {
        void readAgain(client, VERSIONS_QUERY);
      }
      for (const chat of message.changed) updates.set(chat.id, chat);
      for (const id of message.removed) updates.set(id, null);
      chatListStore.set({ updates });
      if (message.removed.length === 0) return;
      // Nothing that was read from a chat may be shown again once it is gone.
      client.removeQueries({ type: "inactive" });
      void client.resetQueries(HITS_QUERY);
    });
  }, [client, personId]);
}

async function readAgain(client: QueryClient, queries: QueryFilters): Promise<void> {
  // A first fetch that is under way may predate the news, and would not be started again.
  await client.cancelQueries(queries);
  await client.invalidateQueries(queries);
}

/** What the versions of a related chat say about this one. */
function asRelative(chat: ListedChat | null | undefined): string {
  return JSON.stringify([chat?.title, chat?.visibility, chat?.memberIds]);
}

/** Over HTTP/1.1 a browser has six connections for all its tabs, so they share this stream. */
function listen(personId: string, onMessage: (message: ChatListMessage) => void): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const followInThisTab = (): void => void followChatList(personId, onMessage, signal);
  const join = (): void => {
    const worker = new SharedWorker(new URL("./list-worker.ts", import.meta.url), {
      name: personId,
    });
    const leave = (): void => worker.port.postMessage("leaving");
    worker.addEventListener("error", followInThisTab, { once: true });
    worker.port.addEventListener("message", ({ data }) => onMessage(data as ChatListMessage), {
      signal,
    });
    worker.port.start();
    addEventListener("pagehide", leave, { signal });
    signal.addEventListener("abort", leave);
  };
  if (typeof SharedWorker === "undefined") followInThisTab();
  else {
    join();
    addEventListener("pageshow", ({ persisted }) => persisted && join(), { signal });
  }
  return () => listening.abort();
}
