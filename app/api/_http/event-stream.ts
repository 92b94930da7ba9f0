import type { Reader } from "@/lib/domain/shares";
import { Problem } from "@/lib/util/problem";
import type { RequestContext } from "./handler";

const EVENT_STREAM = {
  "content-type": "text/event-stream; charset=utf-8",
  // Compression and proxy buffers would hold events back.
  "cache-control": "no-store, no-cache, no-transform",
  "x-accel-buffering": "no",
};

/**
 * At `skein.streams.recheck()` the stream ends unless the request's credentials still stand for
 * the very same principal, role and all, and `mayRead` does not throw.
 */
export async function eventStream(
  { skein, request, principal }: RequestContext & { principal: Reader },
  source: ReadableStream<Uint8Array>,
  mayRead?: () => Promise<unknown>,
): Promise<Response> {
  const events = await skein.streams.guard(source, {
    readerId: principal.id,
    expiresAt: principal.kind === "link" ? principal.expiresAt : null,
    async check() {
      const now = await skein.shareTokens.identify(request.headers);
      if (JSON.stringify(now) !== JSON.stringify(principal)) {
        throw new Problem(401, "These credentials have just changed. Try again.");
      }
      await mayRead?.();
    },
  });
  // Nothing else cancels the stream of a viewer who left before it began.
  if (!request.signal.aborted) return new Response(events, { headers: EVENT_STREAM });
  await events.cancel();
  return new Response(null, { status: 204 });
}
