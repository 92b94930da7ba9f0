import { setTimeout as delay } from "node:timers/promises";
import { EventSourceParserStream } from "eventsource-parser/stream";
import type { Ask } from "@/lib/domain/asks";
import { HEARTBEAT_MS, type LiveEvent } from "@/lib/domain/events";
import type { Card, Session } from "@/lib/domain/session";
import { required } from "@/lib/util/assert";
import { Problem } from "@/lib/util/problem";
import type { ChatBackend } from "./chat-backend";
import type { ProgressView } from "./progress";

const SILENCE_MS = 3 * HEARTBEAT_MS;
const RECONNECT_MS = 100;

/** Follows the tree across broken streams, and returns the chat once it is idle with no asks. */
export async function followUntilIdle(
  backend: ChatBackend,
  id: string,
  progress: ProgressView,
  onAsks: (open: Ask[]) => void,
): Promise<Session> {
  const cards = new Map<string, Card>();
  for (;;) {
    for await (const event of readEvents(await backend.watch(id))) {
      if (event.type === "deleted") throw new Problem(410, "The chat was deleted.");
      if (event.type !== "snapshot" && event.type !== "update") continue;
      for (const card of event.cards ?? []) cards.set(card.id, card);
      for (const change of event.type === "update" ? (event.progress ?? []) : []) {
        const card = required(cards.get(change.id), "a card is sent before its progress");
        cards.set(change.id, { ...card, ...change });
      }
      progress.show(cards);
      const { session } = event;
      if (!session) continue;
      onAsks(session.asks);
      if (!session.busy && session.openAsks === 0) return session;
    }
    await delay(RECONNECT_MS);
  }
}

/** Ends in the same way whether the stream ends, breaks or falls silent. */
async function* readEvents(bytes: ReadableStream<Uint8Array>): AsyncGenerator<LiveEvent> {
  const reader = (bytes as ReadableStream<BufferSource>)
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  const leave = (): void => void reader.cancel().catch(() => {});
  const silence = setTimeout(leave, SILENCE_MS);
  try {
    for (;;) {
      const read = await reader.read().catch(() => null);
      if (!read || read.done) return;
      silence.refresh();
      yield JSON.parse(read.value.data) as LiveEvent;
    }
  } finally {
    clearTimeout(silence);
    leave();
  }
}
