import { route } from "@/app/api/_http/handler";
import { chatQuery, newChat } from "@/lib/domain/requests";

export const GET = route(
  { summary: "List or search chats", query: chatQuery, answer: "chatPage" },
  async ({ skein, principal, query }) => {
    const found = query.q ? await skein.search.chatIds(principal, query) : undefined;
    return skein.chatList.list(principal, query, found);
  },
);

export const POST = route(
  { summary: "Create a chat", body: newChat, status: 201, answer: "session" },
  ({ skein, principal, body }) => skein.sessions.createChat(principal, body),
);
