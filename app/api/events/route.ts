import { json } from "@/app/api/_http/contract";
import { eventStream } from "@/app/api/_http/event-stream";
import { route } from "@/app/api/_http/handler";
import type { ChatListEvent } from "@/lib/domain/chats";

export const GET = route(
  { summary: "Follow your list of chats", events: json<ChatListEvent>() },
  (call) => eventStream(call, call.skein.chatList.watch(call.principal)),
);
