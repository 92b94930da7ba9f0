import {
  type InfiniteData,
  keepPreviousData,
  type QueryClient,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useMutation,
  useQueryClient,
} from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { isProblem } from "@/lib/domain/problem";
import type { ChatChanges, NewChat, NewMessage } from "@/lib/domain/requests";
import type { Session, SessionPage } from "@/lib/domain/session";
import { request, sessionPath } from "./http";
import { type Action, sendMessage } from "./session-actions";

type ChatPages = InfiniteData<SessionPage, string | null>;

const CHATS = { queryKey: ["chats"] };
const PAGE_SIZE = 50;
const BUSY_POLL_MS = 3_000;
const IDLE_POLL_MS = 30_000;

/** The list has no stream of its own, so it is polled, and more often while a chat is at work. */
export function useChats(filter: string): UseInfiniteQueryResult<Session[]> {
  return useInfiniteQuery({
    queryKey: [...CHATS.queryKey, filter],
    queryFn: ({ pageParam }) => {
      const query = new URLSearchParams({ limit: String(PAGE_SIZE) });
      if (filter) query.set("q", filter);
      if (pageParam) query.set("before", pageParam);
      return request<SessionPage>("GET", `/sessions?${query}`);
    },
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next,
    select: chatsIn,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) =>
      state.data && chatsIn(state.data).some(({ busy }) => busy) ? BUSY_POLL_MS : IDLE_POLL_MS,
  });
}

function chatsIn({ pages }: InfiniteData<SessionPage>): Session[] {
  return pages.flatMap(({ sessions }) => sessions);
}

function replaceInList(client: QueryClient, changed: Session): void {
  client.setQueriesData<ChatPages>(CHATS, (data) => {
    const pages = data?.pages.map((page) => ({
      ...page,
      sessions: page.sessions.map((chat) => (chat.id === changed.id ? changed : chat)),
    }));
    return data && pages && { ...data, pages };
  });
}

/** Keeps the open chat's entry in the list as current as its stream. */
export function useListedAs(chat: Session): void {
  const client = useQueryClient();
  useEffect(() => replaceInList(client, chat), [client, chat]);
}

function useChatsMutation<Input, Answer>(
  mutationFn: (input: Input) => Promise<Answer>,
): Action<Input, Answer> {
  const client = useQueryClient();
  return useMutation({ mutationFn, onSettled: () => void client.invalidateQueries(CHATS) });
}

export function useChangeChat(id: string): Action<ChatChanges, Session> {
  return useChatsMutation((changes: ChatChanges) => request("PATCH", sessionPath(id), changes));
}

export function useDeleteChat(id: string): Action {
  return useChatsMutation<void, void>(() => request("DELETE", sessionPath(id)));
}

export function useStartTour(): Action<void, Session> {
  return useChatsMutation<void, Session>(() => request("POST", "/tour"));
}

/** Makes a chat and sends its first message. Answers with the chat's id. */
export function useStartChat(settings: NewChat): Action<NewMessage, string> {
  // After a lost answer the message may be stored, so the next try must go to the same chat.
  const made = useRef<Session>(null);
  return useChatsMutation(async (message: NewMessage) => {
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
  });
}
