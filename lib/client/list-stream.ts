import type { ListEvent } from "@/lib/domain/chats";
import { followEvents } from "./event-stream";

export type ListMessage = ListEvent | { type: "down" };

/** Follows the list of chats until the signal aborts, or the person is signed out. */
export function followList(
  onMessage: (message: ListMessage) => void,
  signal: AbortSignal,
): Promise<void> {
  const onDown = (): void => onMessage({ type: "down" });
  const onEvent = (event: ListEvent): void => {
    if (event.type !== "heartbeat") onMessage(event);
  };
  return followEvents("/api/events", { onEvent, onDrop: onDown, onEnd: onDown }, signal);
}
