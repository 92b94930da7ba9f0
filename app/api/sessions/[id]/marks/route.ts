import { CHAT_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { ListedChat } from "@/lib/domain/chats";
import { markChanges } from "@/lib/domain/requests";

export const PATCH = route(
  {
    summary: "Pin or archive a chat, or mark it read",
    params: CHAT_PARAMS,
    body: markChanges,
    answer: json<ListedChat>(),
  },
  ({ skein, principal, params, body }) => skein.chatList.mark(principal, params.id, body),
);
