import type { Principal } from "@/lib/domain/principal";
import { Problem } from "@/lib/domain/problem";
import type { Reader } from "@/lib/domain/shares";
import { route, type Call, type Handler, type RouteHandler } from "./handler";

const EVENT_STREAM = {
  "content-type": "text/event-stream; charset=utf-8",
  // Compression and proxy buffers would hold events back.
  "cache-control": "no-store, no-cache, no-transform",
  "x-accel-buffering": "no",
};

interface EventSource<Params, Who> {
  open(call: Call<Params, Who>): ReadableStream<Uint8Array> | Promise<ReadableStream<Uint8Array>>;
  /** Throws unless the principal may still read. Leave it out if being that principal is enough. */
  check?(call: Call<Params, Who>): unknown;
}

/** A route of server-sent events, for an account or a key. */
export function eventStreamRoute<Params = object>(
  source: EventSource<Params, Principal>,
): RouteHandler<Params> {
  return route(eventStream(source));
}

/**
 * At `skein.streams.recheck()` the stream ends unless the request's credentials still stand for
 * the very same principal, role and all, and `check` still passes.
 */
export function eventStream<Params, Who extends Reader>(
  source: EventSource<Params, Who>,
): Handler<Call<Params, Who>> {
  return async (call) => {
    const { skein, request, principal } = call;
    const events = await skein.streams.guard(await source.open(call), {
      ...(principal.kind === "link" && { linkId: principal.id, expiresAt: principal.expiresAt }),
      async check() {
        const now = await skein.links.identify(request.headers);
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
  };
}
