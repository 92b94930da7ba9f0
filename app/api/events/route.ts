import { eventStream } from "@/app/api/_http/event-stream";
import { route } from "@/app/api/_http/handler";

export const GET = route({ summary: "Follow your list of chats", events: "listEvent" }, (call) =>
  eventStream(call, call.skein.chatList.watch(call.principal)),
);
