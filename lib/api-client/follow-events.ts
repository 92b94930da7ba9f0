import { createParser } from "eventsource-parser";
import { HEARTBEAT_MS } from "@/lib/domain/events";
import {
  toHttpRequest,
  type AddressOf,
  type AnyInput,
  type EventOf,
  type StreamEndpoint,
} from "./endpoint";
import { retryDelayMs } from "./retry-delay";

/** A stream that has missed two heartbeats is dead, even if nothing has closed it. */
export const STREAM_IDLE_TIMEOUT_MS = HEARTBEAT_MS * 2.5;

/** Why there is no point in connecting again. */
export type StreamEndReason = "signed-out" | "missing" | "deleted";

/** Gives the bytes of server-sent events, or why there are none, or null to be asked again. */
type StreamOpener = (
  signal: AbortSignal,
) => Promise<ReadableStream<Uint8Array> | StreamEndReason | null>;

export interface EventStreamListener<Event> {
  /** If it throws, the stream counts as broken, and the next one brings the whole state again. */
  onEvent(event: Event): void;
  /** The stream broke, and will be opened again. */
  onDrop(): void;
  onEnd(endReason: StreamEndReason): void;
  /** With this, refused credentials count as a drop, since a new cookie may be on its way. */
  onRefused?(): void;
}

/**
 * Reads events, across broken and silent streams, until the signal aborts or their source is out
 * of reach for good. It rejects only if `open` does.
 */
export async function followEvents<Event extends { type: string }>(
  open: StreamOpener,
  listener: EventStreamListener<Event>,
  signal: AbortSignal,
): Promise<void> {
  let retries = 0;
  const onEvent = (event: Event): void => {
    retries = 0;
    listener.onEvent(event);
  };
  while (!signal.aborted) {
    const endReason = await readOnce(open, onEvent, signal);
    if (signal.aborted) return;
    if (endReason === "signed-out" && listener.onRefused) listener.onRefused();
    else if (endReason) return listener.onEnd(endReason);
    listener.onDrop();
    await new Promise((resolve) => setTimeout(resolve, retryDelayMs(retries++)));
  }
}

/** Follows an endpoint of the server that served this page. */
export function followEndpoint<Name extends StreamEndpoint>(
  endpoint: Name,
  input: AddressOf<Name> & { headers?: HeadersInit },
  listener: EventStreamListener<EventOf<Name>>,
  signal: AbortSignal,
): Promise<void>;
export function followEndpoint(
  endpoint: StreamEndpoint,
  input: AnyInput & { headers?: HeadersInit },
  listener: EventStreamListener<EventOf<StreamEndpoint>>,
  signal: AbortSignal,
): Promise<void> {
  const { url } = toHttpRequest(endpoint, input);
  return followEvents(httpStream(url, input.headers), listener, signal);
}

/** EventSource will not do: it gives up after an HTTP error and does not say which it was. */
export function httpStream(url: string, headers?: HeadersInit): StreamOpener {
  return async (signal) => {
    const response = await fetch(url, { headers, cache: "no-store", signal }).catch(() => null);
    if (response?.status === 401) return "signed-out";
    if (response?.status === 404) return "missing";
    return response?.ok ? response.body : null;
  };
}

async function readOnce<Event extends { type: string }>(
  open: StreamOpener,
  onEvent: (event: Event) => void,
  following: AbortSignal,
): Promise<StreamEndReason | null> {
  const connection = new AbortController();
  const { signal } = connection;
  const hangUp = (): void => connection.abort();
  following.addEventListener("abort", hangUp);
  let watchdog = setTimeout(hangUp, STREAM_IDLE_TIMEOUT_MS);

  async function read(bytes: ReadableStream<Uint8Array>): Promise<"deleted" | null> {
    const events: Event[] = [];
    const parser = createParser({ onEvent: ({ data }) => events.push(JSON.parse(data) as Event) });
    const decoder = new TextDecoder();
    const reader = bytes.getReader();
    // Not every source watches the signal, and cancelling also ends a read that is waiting.
    const cancel = (): void => void reader.cancel().catch(() => {});
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, STREAM_IDLE_TIMEOUT_MS);
      parser.feed(decoder.decode(chunk.value, { stream: true }));
      for (const event of events.splice(0)) {
        if (signal.aborted) return null;
        if (event.type === "deleted") return "deleted";
        onEvent(event);
      }
    }
    return null;
  }

  try {
    const opened = await open(signal);
    if (opened === null || typeof opened === "string") return opened;
    return await read(opened).catch(() => null);
  } finally {
    clearTimeout(watchdog);
    following.removeEventListener("abort", hangUp);
    hangUp();
  }
}
