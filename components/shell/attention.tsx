import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { sessionHref } from "@/lib/client/addresses";
import { type Call, callOf, CALLS, isWorthInterrupting } from "@/lib/client/attention";
import { useListedChats } from "@/lib/client/chats";
import { liveList, useLiveList } from "@/lib/client/live-list";
import { notifies } from "@/lib/client/notifications";
import { useFollowedList } from "@/lib/client/use-followed-list";
import { roleOf, type TeamRole } from "@/lib/domain/principal";
import { useWorkspace } from "./workspace";

/** Long enough for another tab, in which the chat is open, to mark it as read. */
const GRACE_MS = 1_000;

/** Follows the chat list, and flags chats that need attention in the title and notifications. */
export function Attention(): ReactNode {
  const { principal, canWrite } = useWorkspace();
  useFollowedList(principal.id);
  useCurrentRole(roleOf(principal));
  const isSignedOut = useLiveList((list) => list.isSignedOut);
  const listed = useListedChats();
  const chats = isSignedOut ? [] : listed;
  const calling = chats.flatMap((chat) => {
    const call = callOf(chat, canWrite);
    return call ? [{ chat, call }] : [];
  });
  useEffect(() => liveList.set({ calling: calling.length }), [calling.length]);
  useCountInTitle(calling.length, canWrite && chats.some(({ openAsks }) => openAsks > 0));
  return calling
    .filter(({ chat }) => isWorthInterrupting(chat, principal.id))
    .map(({ chat, call }) => <Notice key={`${chat.id} ${call}`} id={chat.id} call={call} />);
}

/** The page's controls follow from the role that the server drew it for. */
function useCurrentRole(drawnFor: TeamRole): void {
  const router = useRouter();
  const role = useLiveList((list) => list.role);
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
function Notice({ id, call }: { id: string; call: Call }): ReactNode {
  const router = useRouter();
  useEffect(() => {
    // What was there when the page loaded is not news.
    const chat = liveList.get().heard.get(id);
    if (!chat || document.visibilityState === "visible" || !notifies()) return;
    let shown: Notification | undefined;
    const timer = setTimeout(() => {
      // With one tag, the notifications of several tabs are one.
      shown = new Notification(chat.title, { body: CALLS[call], tag: id });
      shown.addEventListener("click", () => {
        window.focus();
        router.push(sessionHref(id));
      });
    }, GRACE_MS);
    return () => {
      clearTimeout(timer);
      shown?.close();
    };
  }, [router, id, call]);
  return null;
}
