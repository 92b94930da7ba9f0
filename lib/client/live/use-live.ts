import { createContext, use, useEffect, useState, useSyncExternalStore } from "react";
import type { Session } from "@/lib/domain/session";
import { useExternalStore } from "../state/use-external-store";
import { LiveSession, type LiveState, type ShareVisit } from "./live-session";
import type { Threads } from "./threads";

export const LiveContext = createContext<LiveSession | null>(null);

/**
 * Follows a session while the tab is visible. Over HTTP/1.1 all tabs share six connections, so a
 * hidden tab gives up its stream, and catches up from a snapshot on return.
 */
export function useFollowedSession(session: Session, visit?: ShareVisit): LiveSession {
  const [live] = useState(() => new LiveSession(session, visit));
  const visible = useSyncExternalStore(
    onVisibilityChange,
    () => document.visibilityState === "visible",
    () => false,
  );
  useEffect(() => (visible ? live.connect() : undefined), [live, visible]);
  return live;
}

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}

export function useLiveSession(): LiveSession {
  const live = use(LiveContext);
  if (!live) throw new Error("This component belongs inside a LiveContext.");
  return live;
}

export function useLive<Value>(select: (state: LiveState) => Value): Value {
  return useExternalStore(useLiveSession(), select);
}

/** Comments come by the page's stream, which is always open, also for a child in the inspector. */
export function useThreads<Value>(select: (threads: Threads) => Value): Value {
  const live = useLiveSession();
  return useExternalStore(live.page ?? live, ({ threads }) => select(threads));
}
