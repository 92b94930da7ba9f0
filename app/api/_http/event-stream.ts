import { Problem } from "@/lib/domain/problem";
import { route, type Call, type RouteHandler } from "./handler";

const EVENT_STREAM = {
  "content-type": "text/event-stream; charset=utf-8",
  // Compression and proxy buffers would hold events back.
  "cache-control": "no-store, no-cache, no-transform",
  "x-accel-buffering": "no",
};

interface EventSource<Params> {
  open(call: Call<Params>): ReadableStream<Uint8Array> | Promise<ReadableStream<Uint8Array>>;
  /** Throws unless the principal may still read. Leave it out if being that principal is enough. */
  check?(call: Call<Params>): unknown;
}

/**
 * A route of server-sent events. At `skein.streams.recheck()` the stream ends unless the request's
 * credentials still stand for the very same principal, role and all, and `check` still passes.
 */
export function eventStreamRoute<Params = object>(
  source: EventSource<Params>,
): RouteHandler<Params> {
  return route<Params>(async (call) => {
    const { skein, request, principal } = call;
    const events = await skein.streams.guard(await source.open(call), {
      async check() {
        const now = await skein.accounts.identify(request.headers);
        if (JSON.stringify(now) !== JSON.stringify(principal)) {
          throw new Problem(401, "These credentials have just changed. Try again.");
        }
        await source.check?.(call);
      },
    });
    // Nothing else cancels the stream of a viewer who left before it began.
    if (!request.signal.aborted) return new Response(events, { headers: EVENT_STREAM });
    await events.cancel();
    return new Response(null, { status: 204 });
  });
}
