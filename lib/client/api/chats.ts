import { keepPreviousData, useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import type { ListedChat } from "@/lib/domain/chats";
import type { MentionPlace } from "@/lib/domain/mentions";
import type { ChatQuery, ChatUpdate, MarkChanges } from "@/lib/domain/requests";
import type { Session, Shelf } from "@/lib/domain/session";
import { containsAllWords } from "@/lib/util/fold-text";
import { CHATS_QUERY, chatListStore, useChatListStore } from "../live/chat-list-store";
import { request } from "./http";
import type { Mutation } from "./mutation";

const PAGE_SIZE = 50;

export interface ChatListResult {
  /** Undefined until the first page has come. */
  chats: ListedChat[] | undefined;
  error: Error | null;
  isLoading: boolean;
  /** Set while there are older ones. */
  loadOlder: (() => void) | undefined;
}

/** A person's pinned, recent or archived chats, most recently active first. */
export function useShelf(shelf: Shelf): ChatListResult {
  return useChats({ shelf, q: "" });
}

/** The pinned and the recent chats, as far as they are loaded. */
export function useListedChats(): ListedChat[] {
  return [...(useShelf("pinned").chats ?? []), ...(useShelf("recent").chats ?? [])];
}

/**
 * The chats that match, wherever they are kept. Listed ones whose title matches come first: they
 * need no request, and are found from the first letter, which the server's index cannot do.
 */
export function useMatchingChats(q: string, where?: ChatQuery["in"]): ChatListResult {
  const titleMatches = useListedChats().filter(({ title }) => containsAllWords(title, q));
  const found = useChats({ q, in: where });
  if (titleMatches.length === 0) return found;
  const ids = new Set(titleMatches.map(({ id }) => id));
  return {
    ...found,
    chats: [...titleMatches, ...(found.chats ?? []).filter(({ id }) => !ids.has(id))],
  };
}

function useChats({
  shelf,
  q = "",
  in: where,
}: Pick<ChatQuery, "shelf" | "q" | "in">): ChatListResult {
  const { data, error, isFetching, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: [...CHATS_QUERY.queryKey, shelf, q, where],
    queryFn: ({ pageParam: before }) =>
      request("GET /sessions", { query: { limit: PAGE_SIZE, shelf, q, in: where, before } }),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    // The stream says which shelf a chat is on, but not what it matches.
    staleTime: shelf ? Infinity : 0,
  });
  const updates = useChatListStore((list) => list.updates);
  const readingChatId = useChatListStore((list) => list.readingChatId);
  const chats = useMemo(() => {
    const fetched = data?.pages.flatMap(({ sessions }) => sessions);
    if (!fetched) return undefined;
    const byId = new Map<string, ListedChat | null>(fetched.map((chat) => [chat.id, chat]));
    // A chat older than the loaded pages is left out until its own page loads.
    const since = hasNextPage ? (fetched.at(-1)?.updatedAt ?? 0) : 0;
    for (const [id, chat] of updates) {
      if (byId.has(id) || (shelf && chat && chat.updatedAt >= since)) byId.set(id, chat);
    }
    const current = [...byId.values()]
      .filter((chat) => chat !== null)
      .map((chat) => (chat.id === readingChatId ? asRead(chat) : chat));
    if (!shelf) return current;
    return current
      .filter((chat) => chat.shelf === shelf)
      .toSorted((a, b) => b.updatedAt - a.updatedAt);
  }, [data, hasNextPage, updates, readingChatId, shelf]);
  // Catching up with the stream cancels a fetch, so the wish for a page stands until it has come.
  const loaded = JSON.stringify([shelf, q, where, data?.pages.length]);
  const [askedAt, setAskedAt] = useState<string>();
  const isWanted = hasNextPage && askedAt === loaded && !error;
  useEffect(() => {
    if (isWanted && !isFetching) void fetchNextPage();
  }, [isWanted, isFetching, fetchNextPage]);
  const askForOlder = (): void => {
    setAskedAt(loaded);
    void fetchNextPage({ cancelRefetch: false });
  };
  const loadOlder = hasNextPage ? askForOlder : undefined;
  return { chats, error, isLoading: isFetching, loadOlder };
}

/** An open chat does not show its children's messages, nor every thread, so those keep their marks. */
function asRead(chat: ListedChat): ListedChat {
  const mention = chat.mention && isShownBy(chat.id, chat.mention) ? null : chat.mention;
  return { ...chat, unread: false, mentioned: mention !== null, mention };
}

function isShownBy(sessionId: string, mention: MentionPlace): boolean {
  return mention.sessionId === sessionId && !mention.thread;
}

export function markChat(id: string, changes: MarkChanges): Promise<ListedChat> {
  return request("PATCH /sessions/{id}/marks", { params: { id }, body: changes });
}

/** While `isReading`, marks what the session shows as read, and again whenever there is more. */
export function useAutoMarkRead(id: string, rootId: string, isReading: boolean): void {
  useEffect(() => {
    if (!isReading) return;
    // If this fails the chat stays unread, which is the safe side.
    const markRead = (): void => void markChat(id, { seen: true }).catch(() => {});
    const hasMore = ({ mention, mentioned, unread }: ListedChat): boolean =>
      mention ? isShownBy(id, mention) : id === rootId && (unread || mentioned);
    let seen = chatListStore.get().updates.get(rootId);
    chatListStore.set({ readingChatId: id });
    markRead();
    const stop = chatListStore.subscribe(() => {
      const chat = chatListStore.get().updates.get(rootId);
      if (chat && chat !== seen && hasMore(chat)) markRead();
      seen = chat;
    });
    return () => {
      stop();
      chatListStore.set({ readingChatId: null });
    };
  }, [id, rootId, isReading]);
}

/** Changes to one chat go in order, since each may build on the last. */
export function useChangeChat(id: string): Mutation<ChatUpdate, Session> {
  return useMutation({
    mutationFn: (body) => request("PATCH /sessions/{id}", { params: { id }, body }),
    scope: { id },
  });
}
