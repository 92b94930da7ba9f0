import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { useListedChats } from "@/lib/client/api/chats";
import { listedChatHref } from "@/lib/client/browser/hrefs";
import { areNotificationsEnabled } from "@/lib/client/browser/notifications";
import {
  type AttentionReason,
  attentionReasonOf,
  ATTENTION_MESSAGES,
  shouldNotify,
} from "@/lib/client/chat/attention";
import { chatListStore, useChatListStore } from "@/lib/client/live/chat-list-store";
import { useChatListStream } from "@/lib/client/live/use-chat-list-stream";
import { roleOf, type TeamRole } from "@/lib/domain/principal";
import { useShell } from "./shell-context";

/** Long enough for another tab, in which the chat is open, to mark it as read. */
const GRACE_MS = 1_000;

/** Follows the chat list, and flags chats that need attention in the title and notifications. */
export function Attention(): ReactNode {
  const { principal, canWrite } = useShell();
  useChatListStream(principal.id);
  useCurrentRole(roleOf(principal));
  const chats = useListedChats();
  const needingAttention = chats.flatMap((chat) => {
    const call = attentionReasonOf(chat, canWrite);
    return call ? [{ chat, call }] : [];
  });
  useEffect(
    () => chatListStore.set({ attentionCount: needingAttention.length }),
    [needingAttention.length],
  );
  useCountInTitle(needingAttention.length, canWrite && chats.some(({ openAsks }) => openAsks > 0));
  return needingAttention
    .filter(({ chat }) => shouldNotify(chat, principal.id))
    .map(({ chat, call }) => (
      <DesktopNotification key={`${chat.id} ${call}`} id={chat.id} call={call} />
    ));
}

/** The page's controls follow from the role that the server drew it for. */
function useCurrentRole(drawnFor: TeamRole): void {
  const router = useRouter();
  const role = useChatListStore((list) => list.role);
  useEffect(() => {
    if (role !== null && role !== drawnFor) router.refresh();
  }, [router, role, drawnFor]);
}

/** Next and the pages write the title whenever they like, so the count is put back each time. */
function useCountInTitle(count: number, isAsked: boolean): void {
  useEffect(() => {
    if (count === 0) return;
    const prefix = `(${count}) ${isAsked ? "Waiting for you · " : ""}`;
    let written = "";
    const write = (): void => {
      if (document.title === written || document.title === "") return;
      document.title = prefix + document.title;
      written = document.title;
    };
    const observer = new MutationObserver(write);
    // A title that was streamed in lies outside the head.
    for (const node of [document.head, ...document.querySelectorAll("title")]) {
      observer.observe(node, { subtree: true, childList: true, characterData: true });
    }
    write();
    return () => {
      observer.disconnect();
      if (document.title === written) document.title = written.slice(prefix.length);
    };
  }, [count, isAsked]);
}

/** A desktop notification that lasts as long as its reason. */
function DesktopNotification({ id, call }: { id: string; call: AttentionReason }): ReactNode {
  const router = useRouter();
  useEffect(() => {
    // What was there when the page loaded is not news.
    const chat = chatListStore.get().updates.get(id);
    if (!chat || document.visibilityState === "visible" || !areNotificationsEnabled()) return;
    let shown: Notification | undefined;
    const timer = setTimeout(() => {
      // With one tag, the notifications of several tabs are one.
      shown = new Notification(chat.title, { body: ATTENTION_MESSAGES[call], tag: id });
      shown.addEventListener("click", () => {
        window.focus();
        router.push(listedChatHref(chat));
      });
    }, GRACE_MS);
    return () => {
      clearTimeout(timer);
      shown?.close();
    };
  }, [router, id, call]);
  return null;
}
