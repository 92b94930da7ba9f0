import { eventStreamRoute } from "@/app/api/_http/event-stream";

export const GET = eventStreamRoute({
  open: ({ skein, principal }) => skein.engine.chatList.watch(principal),
});
