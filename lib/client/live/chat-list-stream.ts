import { followEndpoint } from "@/lib/api-client/follow-events";
import type { ChatListEvent } from "@/lib/domain/chats";

/** A change of password ends the stream before the new cookie has reached the browser. */
const NEW_COOKIE_MS = 2_000;

export type ChatListMessage = ChatListEvent | { type: "down" | "signed-out" };

/** Follows the list of chats until the signal aborts, or the person is signed out. */
export async function followChatList(
  onMessage: (message: ChatListMessage) => void,
  signal: AbortSignal,
): Promise<void> {
  let hasReceivedEvent = false;
  const onDown = (): void => onMessage({ type: "down" });
  const onEvent = (event: ChatListEvent): void => {
    hasReceivedEvent = true;
    if (event.type !== "heartbeat") onMessage(event);
  };
  await followEndpoint("GET /events", {}, { onEvent, onDrop: onDown, onEnd: onDown }, signal);
  if (signal.aborted) return;
  if (!hasReceivedEvent) return onMessage({ type: "signed-out" });
  await new Promise((resolve) => setTimeout(resolve, NEW_COOKIE_MS));
  return followChatList(onMessage, signal);
}
