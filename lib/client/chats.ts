import { keepPreviousData, useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { useEffect, useMemo, useRef } from "react";
import type { ChatPage, ListedChat } from "@/lib/domain/chats";
import { holdsWords } from "@/lib/domain/fold";
import { isProblem } from "@/lib/domain/problem";
import type {
  ChatChanges,
  ChatQuery,
  MarkChanges,
  NewChat,
  NewMessage,
} from "@/lib/domain/requests";
import type { Session, Shelf } from "@/lib/domain/session";
import type { Action } from "./action";
import { request, sessionPath } from "./http";
import { CHATS, liveList, useLiveList } from "./live-list";
import { sendMessage } from "./session-actions";

const PAGE_SIZE = 50;

export interface Chats {
  /** Undefined until the first page has come. */
  chats: ListedChat[] | undefined;
  error: Error | null;
  isLoading: boolean;
  /** Set while there are older ones. */
  loadOlder: (() => void) | undefined;
}

/** A person's pinned, recent or archived chats, most recently active first. */
export function useShelf(shelf: Shelf): Chats {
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
export function useMatchingChats(q: string, where?: ChatQuery["in"]): Chats {
  const atHand = useListedChats().filter(({ title }) => holdsWords(title, q));
  const found = useChats({ q, in: where });
  if (atHand.length === 0) return found;
  const ids = new Set(atHand.map(({ id }) => id));
  return { ...found, chats: [...atHand, ...(found.chats ?? []).filter(({ id }) => !ids.has(id))] };
}

function useChats({ shelf, q = "", in: where }: Pick<ChatQuery, "shelf" | "q" | "in">): Chats {
  const { data, error, isFetching, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: [...CHATS.queryKey, shelf, q, where],
    queryFn: ({ pageParam: before }) => {
      const query = new URLSearchParams({
        limit: String(PAGE_SIZE),
        shelf: shelf ?? "",
        q,
        in: where ?? "",
        before,
      });
      return request<ChatPage>("GET", `/sessions?${query}`);
    },
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    // The stream says which shelf a chat is on, but not what it matches.
    staleTime: shelf ? Infinity : 0,
  });
  const heard = useLiveList((list) => list.heard);
  const readingId = useLiveList((list) => list.readingId);
  const chats = useMemo(() => {
    const fetched = data?.pages.flatMap(({ sessions }) => sessions);
    if (!fetched) return undefined;
    const byId = new Map<string, ListedChat | null>(fetched.map((chat) => [chat.id, chat]));
    // A chat older than the loaded pages is left out until its own page loads.
    const since = hasNextPage ? (fetched.at(-1)?.updatedAt ?? 0) : 0;
    for (const [id, chat] of heard) {
      if (byId.has(id) || (shelf && chat && chat.updatedAt >= since)) byId.set(id, chat);
    }
    const current = [...byId.values()]
      .filter((chat) => chat !== null)
      .map((chat) => (chat.id === readingId ? { ...chat, unread: false, mentioned: false } : chat));
    if (!shelf) return current;
    return current
      .filter((chat) => chat.shelf === shelf)
      .toSorted((a, b) => b.updatedAt - a.updatedAt);
  }, [data, hasNextPage, heard, readingId, shelf]);
  const loadOlder = hasNextPage ? () => void fetchNextPage({ cancelRefetch: false }) : undefined;
  return { chats, error, isLoading: isFetching, loadOlder };
}

export function markChat(id: string, changes: MarkChanges): Promise<ListedChat> {
  return request("PATCH", `${sessionPath(id)}/marks`, changes);
}

/** While `isReading`, marks the chat as read, and again whenever there is more. */
export function useReading(id: string, isReading: boolean): void {
  useEffect(() => {
    if (!isReading) return;
    // If this fails the chat stays unread, which is the safe side.
    const markRead = (): void => void markChat(id, { read: true }).catch(() => {});
    let seen = liveList.get().heard.get(id);
    liveList.set({ readingId: id });
    markRead();
    const stop = liveList.subscribe(() => {
      const chat = liveList.get().heard.get(id);
      if (chat !== seen && (chat?.unread || chat?.mentioned)) markRead();
      seen = chat;
    });
    return () => {
      stop();
      liveList.set({ readingId: null });
    };
  }, [id, isReading]);
}

/** Changes to one chat go in order, since each may build on the last. */
export function useChangeChat(id: string): Action<ChatChanges, Session> {
  return useMutation({
    mutationFn: (changes) => request("PATCH", sessionPath(id), changes),
    scope: { id },
  });
}

export function useMarkChat(id: string): Action<MarkChanges, ListedChat> {
  return useMutation({ mutationFn: (changes) => markChat(id, changes) });
}

export function useDeleteChat(id: string): Action {
  return useMutation({ mutationFn: () => request("DELETE", sessionPath(id)) });
}

export function useStartTour(): Action<void, Session> {
  return useMutation({ mutationFn: () => request<Session>("POST", "/tour") });
}

/** Creates a chat and sends its first message. Resolves to the chat's id. */
export function useStartChat(settings: NewChat): Action<NewMessage, string> {
  // After a lost response the message may be stored, so the next try must go to the same chat.
  const made = useRef<Session>(null);
  const start = async (message: NewMessage): Promise<string> => {
    const { id } = (made.current ??= await request<Session>("POST", "/sessions", settings));
    try {
      await sendMessage(id, message);
      return id;
    } catch (error) {
      if (isProblem(error) && error.status < 500) {
        made.current = null;
        // The refusal is what matters; an empty chat that survives can be deleted from the list.
        await request("DELETE", sessionPath(id)).catch(() => {});
      }
      throw error;
    }
  };
  return useMutation({ mutationFn: start });
}
