import { createParser } from "eventsource-parser";
import { HEARTBEAT_MS, type LiveEvent } from "@/lib/domain/events";

/** A stream that has missed two heartbeats is dead, even if nothing has closed it. */
export const STREAM_IDLE_TIMEOUT_MS = HEARTBEAT_MS * 2.5;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3_000;

/** Why there is no point in connecting again. */
export type StreamEndReason = "signed-out" | "missing" | "deleted";

export interface EventStreamListener<Event = LiveEvent> {
  onEvent(event: Event): void;
  /** The stream broke, and will be opened again. */
  onDrop(): void;
  onEnd(endReason: StreamEndReason): void;
}

/**
 * Reads events until the signal aborts or their source is out of reach for good.
 * EventSource will not do: it gives up after an HTTP error and does not say which it was.
 */
export async function followEvents<Event extends { type: string } = LiveEvent>(
  url: string,
  listener: EventStreamListener<Event>,
  signal: AbortSignal,
  headers: HeadersInit = {},
): Promise<void> {
  let retryMs = FIRST_RETRY_MS;
  const onEvent = (event: Event): void => {
    retryMs = FIRST_RETRY_MS;
    listener.onEvent(event);
  };
  while (!signal.aborted) {
    const endReason = await readOnce(url, headers, onEvent, signal).catch(() => null);
    if (signal.aborted) return;
    if (endReason) return listener.onEnd(endReason);
    listener.onDrop();
    // Jitter keeps a team's tabs from returning to a restarted server all at once.
    await new Promise((resolve) => setTimeout(resolve, retryMs * (0.5 + Math.random() / 2)));
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  }
}

async function readOnce<Event extends { type: string }>(
  url: string,
  headers: HeadersInit,
  onEvent: (event: Event) => void,
  signal: AbortSignal,
): Promise<StreamEndReason | null> {
  const connection = new AbortController();
  const hangUp = (): void => connection.abort();
  let watchdog = setTimeout(hangUp, STREAM_IDLE_TIMEOUT_MS);
  try {
    const response = await fetch(url, {
      headers,
      cache: "no-store",
      signal: AbortSignal.any([signal, connection.signal]),
    });
    if (response.status === 401) return "signed-out";
    if (response.status === 404) return "missing";
    if (!response.ok || !response.body) return null;

    const events: Event[] = [];
    const parser = createParser({
      onEvent: ({ data }) => events.push(JSON.parse(data) as Event),
    });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, STREAM_IDLE_TIMEOUT_MS);
      parser.feed(chunk.value);
      for (const event of events.splice(0)) {
        if (event.type === "deleted") return "deleted";
        onEvent(event);
      }
    }
    return null;
  } finally {
    clearTimeout(watchdog);
    hangUp();
  }
}
