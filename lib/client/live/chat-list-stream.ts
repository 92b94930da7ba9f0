import { followEndpoint } from "@/lib/api-client/follow-events";
import { PERSON_HEADER } from "@/lib/api-client/headers";
import type { ChatListEvent } from "@/lib/domain/chats";

export type ChatListMessage = ChatListEvent | { type: "down" | "refused" };

/** Follows a person's list of chats until the signal aborts. */
export function followChatList(
  personId: string,
  onMessage: (message: ChatListMessage) => void,
  signal: AbortSignal,
): Promise<void> {
  const onDown = (): void => onMessage({ type: "down" });
  return followEndpoint(
    "GET /events",
    { headers: { [PERSON_HEADER]: personId } },
    {
      onEvent(event) {
        if (event.type !== "heartbeat") onMessage(event);
      },
      onDrop: onDown,
      onEnd: onDown,
      onRefused: () => onMessage({ type: "refused" }),
    },
    signal,
  );
}
