import { eventStreamRoute } from "@/app/api/_http/event-stream";

export const GET = eventStreamRoute<{ id: string }>({
  open: ({ skein, principal, params }) => skein.engine.sessions.watch(principal, params.id),
  check: ({ skein, principal, params }) => skein.engine.sessions.get(principal, params.id),
});
