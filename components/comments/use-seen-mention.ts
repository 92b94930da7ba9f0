import { type RefObject, useEffect } from "react";
import { useShell } from "@/components/shell/shell-context";
import { markChat } from "@/lib/client/api/chats";
import { useLive } from "@/lib/client/live/use-live";
import type { Thread } from "@/lib/domain/comments";

/** Takes away the mark of a mention in this thread, once its element is in view. */
export function useSeenMention(
  element: RefObject<Element | null>,
  thread: Thread | undefined,
  isLanding: boolean,
): void {
  const { principal } = useShell();
  const chatId = useLive((state) => state.session.rootId);
  const threadId = thread?.id;
  const mentions = (thread?.comments ?? [])
    .filter(({ mentionedIds }) => mentionedIds.includes(principal.id))
    .map(({ id }) => id)
    .join();
  // Marks go oldest first, so a thread that was seen out of turn is reported again on landing.
  useEffect(() => {
    if (mentions === "" || !element.current) return undefined;
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      // If this fails the mark stays, which is the safe side.
      markChat(chatId, { seen: true, threadId }).catch(() => {});
    });
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [element, chatId, threadId, mentions, isLanding]);
}
