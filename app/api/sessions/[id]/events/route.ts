import { route } from "@/app/api/_http/handler";

const EVENT_STREAM = {
  "content-type": "text/event-stream; charset=utf-8",
  // Compression and proxy buffers would hold events back.
  "cache-control": "no-store, no-cache, no-transform",
  "x-accel-buffering": "no",
};

export const GET = route<{ id: string }>(async ({ skein, principal, request, params }) => {
  const events = await skein.engine.sessions.watch(principal, params.id);
  // Nothing else cancels the stream of a viewer who left before it began.
  if (!request.signal.aborted) return new Response(events, { headers: EVENT_STREAM });
  await events.cancel();
  return new Response(null, { status: 204 });
});
