import { followEvents } from "@/lib/api-client/follow-events";
import type { Ask } from "@/lib/domain/asks";
import type { LiveEvent } from "@/lib/domain/events";
import type { Card, Session } from "@/lib/domain/session";
import { oneLine } from "@/lib/util/printable";
import { Problem } from "@/lib/util/problem";
import type { ChatBackend } from "./chat-backend";
import type { ProgressView } from "./progress";

/** Follows the tree across broken streams, and returns the chat once it is idle with no asks. */
export function followUntilIdle(
  backend: ChatBackend,
  id: string,
  progress: ProgressView,
  onAsks: (open: Ask[]) => void,
): Promise<Session> {
  const cards = new Map<string, Card>();
  let isHeld = false;

  /** One line for each outage, however often the model is tried. */
  function noteHold({ hold }: Session): void {
    if (hold && !isHeld) {
      progress.note(oneLine(`Waiting for the model, for up to an hour. ${hold.cause ?? ""}`));
    }
    isHeld = hold !== undefined;
  }

  /** Returns the chat if this event leaves it idle. */
  function show(event: LiveEvent): Session | undefined {
    if (event.type !== "snapshot" && event.type !== "update") return undefined;
    for (const card of event.cards ?? []) cards.set(card.id, card);
    for (const change of event.type === "update" ? (event.progress ?? []) : []) {
      const card = cards.get(change.id);
      if (card) cards.set(change.id, { ...card, ...change });
    }
    progress.show(cards);
    const { session } = event;
    if (session) noteHold(session);
    if (session) onAsks(session.asks);
    return session && !session.busy && session.openAsks === 0 ? session : undefined;
  }

  const following = new AbortController();
  return new Promise<Session>((resolve, reject) => {
    const onEvent = (event: LiveEvent): void => {
      try {
        const chat = show(event);
        if (!chat) return;
        resolve(chat);
      } catch (error) {
        reject(error);
      }
      following.abort();
    };
    const onEnd = (): void => reject(new Problem(410, "The chat was deleted."));
    const listener = { onEvent, onEnd, onDrop: () => {} };
    followEvents(() => backend.watch(id), listener, following.signal).catch(reject);
  });
}
