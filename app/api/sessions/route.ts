import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { ChatPage } from "@/lib/domain/chats";
import { chatQuery, newChat } from "@/lib/domain/requests";
import type { Session } from "@/lib/domain/session";

export const GET = route(
  { summary: "List or search chats", query: chatQuery, answer: json<ChatPage>() },
  async ({ skein, principal, query }) => {
    const found = query.q ? await skein.search.chatIds(principal, query) : undefined;
    return skein.chatList.list(principal, query, found);
  },
);

export const POST = route(
  { summary: "Create a chat", body: newChat, status: 201, answer: json<Session>() },
  ({ skein, principal, body }) => skein.sessions.createChat(principal, body),
);
