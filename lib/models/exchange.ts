import type { Clock } from "@/lib/util/clock";
import { BodyReader, type FrameSink } from "./body-reader";
import type { ModelEndpoint } from "./endpoint";
import { endpointFailure, networkFailure, statusFailure, type ErrorResponse } from "./failures";
import type { PostRequest, ModelTransport } from "./transport";

/** Some models think, or read a long prompt, for minutes before they send anything. */
export const MAX_SILENCE_MS = 10 * 60_000;

/** A reply that keeps growing, however slowly, is never silent. */
export const MAX_CALL_MS = 2 * 3_600_000;

const MAX_ERROR_BODY_CHARS = 64_000;

/** How long a body may stay open after its outcome is known, or an error body take to arrive. */
const LINGER_MS = 2_000;

const COMMON_HEADERS = {
  "content-type": "application/json",
  "accept-encoding": "identity",
  "user-agent": "skein",
};

export interface ModelNetwork {
  transport: ModelTransport;
  clock: Clock;
}

/** Sends one request in any protocol, and resolves once `sink` has been given a whole reply. */
export function sendModelRequest(
  { transport, clock }: ModelNetwork,
  endpoint: ModelEndpoint,
  post: PostRequest,
  sink: FrameSink,
  signal: AbortSignal,
): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const sent = { ...post, headers: { ...post.headers, ...COMMON_HEADERS } };
    const body = new BodyReader(endpoint, sink);
    let errorResponse: ErrorResponse | undefined;
    let isSettled = false;
    const startedAt = clock.steadyNow();
    let grewAt = startedAt;
    let isOpen = true;
    let cancelTimer = clock.after(MAX_SILENCE_MS, checkSilence);

    function setTimer(ms: number, callback: () => void): void {
      cancelTimer();
      cancelTimer = clock.after(ms, callback);
    }

    function hangUp(): void {
      if (!isOpen) return;
      isOpen = false;
      closeExchange();
    }

    function settle(): void {
      isSettled = true;
      cancelTimer();
      signal.removeEventListener("abort", onAbort);
    }

    function fail(error: unknown): void {
      settle();
      reject(error);
      hangUp();
    }

    function onAbort(): void {
      fail(signal.reason);
    }

    // Checking the last activity when a timer fires is cheaper than resetting it for each chunk.
    function checkSilence(): void {
      const timeLeft = startedAt + MAX_CALL_MS - clock.steadyNow();
      if (timeLeft <= 0) {
        return fail(
          endpointFailure(endpoint, `took over ${MAX_CALL_MS / 3_600_000} hours to reply.`),
        );
      }
      const left = grewAt + MAX_SILENCE_MS - clock.steadyNow();
      if (left > 0) return setTimer(Math.min(left, timeLeft), checkSilence);
      fail(
        endpointFailure(
          endpoint,
          `sent no more of a reply for ${MAX_SILENCE_MS / 60_000} minutes.`,
          {},
        ),
      );
    }

    function conclude(): void {
      if (isSettled) return cancelTimer();
      if (errorResponse) return fail(statusFailure(endpoint, errorResponse, clock.now()));
      try {
        body.finish();
        resolve();
        settle();
      } catch (error) {
        fail(error);
      }
    }

    function read(text: string): void {
      const charsBefore = sink.chars;
      try {
        body.feed(text);
      } catch (error) {
        return fail(error);
      }
      // Keep-alives do not count, or a stuck endpoint could hold a call for ever.
      if (sink.chars > charsBefore) grewAt = clock.steadyNow();
      if (!body.isDone) return;
      conclude();
      // Hanging up at once would close a keep-alive connection that the next step can reuse.
      if (isOpen) setTimer(LINGER_MS, hangUp);
    }

    signal.addEventListener("abort", onAbort);
    const closeExchange = transport(sent, {
      onHead(status, headers) {
        if (status < 300 || isSettled) return;
        errorResponse = { status, headers, body: "" };
        setTimer(LINGER_MS, conclude);
      },
      onText(text) {
        if (isSettled) return;
        if (!errorResponse) return read(text);
        errorResponse.body += text;
        if (errorResponse.body.length > MAX_ERROR_BODY_CHARS) conclude();
      },
      onEnd() {
        isOpen = false;
        conclude();
      },
      onFailure(error) {
        isOpen = false;
        if (isSettled || errorResponse) conclude();
        else fail(networkFailure(endpoint, error));
      },
    });
  });
}
