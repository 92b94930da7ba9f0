import { eventStream } from "@/app/api/_http/event-stream";
import { readRoute } from "@/app/api/_http/handler";

export const GET = readRoute<{ id: string }>(
  eventStream({
    open: ({ skein, principal, params }) => skein.engine.sessions.watch(principal, params.id),
    check: ({ skein, principal, params }) => skein.engine.sessions.get(principal, params.id),
  }),
);
