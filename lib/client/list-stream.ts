import type { ListEvent } from "@/lib/domain/chats";
import { followEvents } from "./event-stream";

/** A change of password ends the stream before the new cookie has reached the browser. */
const NEW_COOKIE_MS = 2_000;

export type ListMessage = ListEvent | { type: "down" | "signed-out" };

/** Follows the list of chats until the signal aborts, or the person is signed out. */
export async function followList(
  onMessage: (message: ListMessage) => void,
  signal: AbortSignal,
): Promise<void> {
  let wasHeard = false;
  const onDown = (): void => onMessage({ type: "down" });
  const onEvent = (event: ListEvent): void => {
    wasHeard = true;
    if (event.type !== "heartbeat") onMessage(event);
  };
  await followEvents("/api/events", { onEvent, onDrop: onDown, onEnd: onDown }, signal);
  if (signal.aborted) return;
  if (!wasHeard) return onMessage({ type: "signed-out" });
  await new Promise((resolve) => setTimeout(resolve, NEW_COOKIE_MS));
  return followList(onMessage, signal);
}
