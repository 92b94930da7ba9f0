import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import { describeNetworkError, type SendRequest } from "@/lib/net/send";
import { sleep, type Clock } from "@/lib/util/clock";
import type { McpTransportFactory, McpTransportHooks } from "./server-spec";

const TERMINATE_TIMEOUT_MS = 1_000;
/** What a request counts as, so that a server cannot have us ask again without end. */
const REQUEST_BYTES = 10_000;

/** Streamable HTTP. The SDK follows redirects only within the origin, so headers stay there. */
export function httpTransportFactory(
  url: string,
  headers: Record<string, string>,
  send: SendRequest,
  clock: Clock,
): McpTransportFactory {
  return async (hooks) => {
    const sdk = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
    const transport = new sdk.StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers },
      fetch: metered(send, hooks),
    });
    const hangUp = transport.close.bind(transport);
    // Unless we terminate the session, the server would keep the session's state.
    transport.close = async () => {
      const timer = new AbortController();
      const terminated = transport.terminateSession().catch(() => {});
      await Promise.race([terminated, sleep(clock, TERMINATE_TIMEOUT_MS, timer.signal)]);
      timer.abort();
      await hangUp();
    };
    return transport;
  };
}

function metered(send: SendRequest, hooks: McpTransportHooks): FetchLike {
  return async (url, { method, headers, body, signal } = {}) => {
    // The SDK opens the stream of notifications again by itself, but would wait on for an answer.
    const fail = (error: unknown): void => {
      if (method === "POST") hooks.fail(`could not be reached: ${describeNetworkError(error)}`);
    };
    if (method !== "DELETE" && !hooks.countBytes(REQUEST_BYTES)) throw new Error("Ended");
    const response = await send(new URL(url), {
      method,
      headers: Object.fromEntries(new Headers(headers)),
      body: body as string | undefined,
      signal: signal ?? undefined,
    }).catch((error: unknown) => {
      fail(error);
      throw error;
    });
    if (!response.body) return response;

    const reader = response.body.getReader();
    let isCancelled = false;
    const counted = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { done, value } = await reader.read().catch((error: unknown) => {
          // Some runtimes reject the read that a cancel cuts short.
          if (!isCancelled) fail(error);
          throw error;
        });
        if (done) return controller.close();
        if (!hooks.countBytes(value.length)) throw new Error("Ended");
        controller.enqueue(value);
      },
      cancel() {
        isCancelled = true;
        return reader.cancel();
      },
    });
    return new Response(counted, response);
  };
}
