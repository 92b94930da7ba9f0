import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { ChatPage } from "@/lib/domain/chats";
import { chatQuery, newChat } from "@/lib/domain/requests";
import type { Session } from "@/lib/domain/session";

export const GET = route(
  { summary: "List or search chats", query: chatQuery, answer: json<ChatPage>() },
  ({ skein, principal, query }) => skein.chatList.list(principal, query),
);

export const POST = route(
  {
    summary: "Create a chat",
    body: newChat,
    status: 201,
    resumable: true,
    answer: json<Session>(),
  },
  ({ skein, principal, body, requestId }) => skein.chats.create(principal, body, { id: requestId }),
);
