import { useEffect, useState, useSyncExternalStore } from "react";
import type { Card } from "@/lib/domain/session";
import { onWindowEvents } from "../browser/window-events";
import { LiveSession, type LiveState } from "../live/live-session";
import { hasEnded, type Subtree } from "../live/subtree";
import { useLive, useLiveSession } from "../live/use-live";
import { countSettledActivations } from "./use-outcomes";

const SNAPSHOT_INTERVAL_MS = 2_000;
const onFocusChange = onWindowEvents("focus", "blur");

/**
 * Follows one child beside the page's own session. Over HTTP/1.1 all windows share six
 * connections, so this holds one only in the focused window and while the child's subtree is
 * active. Otherwise it takes a snapshot whenever something may have changed, and disconnects.
 */
export function useChildSession({ id, parentId, label }: Card): LiveSession {
  const page = useLiveSession();
  const [live] = useState(
    () => new LiveSession({ ...page.get().session, id, parentId, title: label }, page.visit, page),
  );
  const hasFocus = useSyncExternalStore(onFocusChange, () => document.hasFocus());
  const refreshKey = useLive((state) => refreshKeyOf(state, id, hasFocus));
  useEffect(
    () => (refreshKey === "streaming" ? live.connect() : takeSnapshot(live)),
    [live, refreshKey],
  );
  return live;
}

/** A key that changes whenever the child must be fetched again. */
function refreshKeyOf(
  { subtree, now, connection }: LiveState,
  id: string,
  hasFocus: boolean,
): string {
  const childAndDescendants = [...subtree.cards.values()].filter((card) =>
    isWithin(card, id, subtree),
  );
  if (childAndDescendants.every(({ status }) => hasEnded(status)))
    return `ended ${countSettledActivations(childAndDescendants)}`;
  if (hasFocus && connection === "live") return "streaming";
  return `at ${Math.floor(now / SNAPSHOT_INTERVAL_MS)}`;
}

function isWithin(card: Card | undefined, id: string, subtree: Subtree): boolean {
  if (!card) return false;
  return card.id === id || isWithin(subtree.cards.get(card.parentId), id, subtree);
}

function takeSnapshot(live: LiveSession): () => void {
  const disconnect = live.connect();
  const unsubscribe = live.subscribe(() => live.get().connection === "live" && hangUp());
  function hangUp(): void {
    unsubscribe();
    disconnect();
  }
  return hangUp;
}
