import { useEffect, useState, useSyncExternalStore } from "react";
import type { Card } from "@/lib/domain/session";
import { hasEnded, type Family } from "../family";
import { LiveSession, type LiveState } from "../live-session";
import { useLive, useLiveSession } from "../use-live";
import { onWindowEvents } from "../window-events";
import { endingsOf } from "./use-outcomes";

const GLANCE_EVERY_MS = 2_000;
const onFocusChange = onWindowEvents("focus", "blur");

/**
 * Follows one child beside the page's own session. Over HTTP/1.1 all windows share six
 * connections, so this holds one only in the focused window and while the child's subtree is
 * active. Otherwise it takes a snapshot whenever something may have changed, and disconnects.
 */
export function useChildSession({ id, parentId, label }: Card): LiveSession {
  const page = useLiveSession();
  const [live] = useState(
    () => new LiveSession({ ...page.get().session, id, parentId, title: label }, page.visit),
  );
  const hasFocus = useSyncExternalStore(onFocusChange, () => document.hasFocus());
  const news = useLive((state) => newsOf(state, id, hasFocus));
  useEffect(() => (news === "streaming" ? live.connect() : glanceAt(live)), [live, news]);
  return live;
}

/** A key that changes whenever the child must be fetched again. */
function newsOf({ family, now, connection }: LiveState, id: string, hasFocus: boolean): string {
  const branch = [...family.cards.values()].filter((card) => isWithin(card, id, family));
  if (branch.every(({ status }) => hasEnded(status))) return `ended ${endingsOf(branch)}`;
  if (hasFocus && connection === "live") return "streaming";
  return `at ${Math.floor(now / GLANCE_EVERY_MS)}`;
}

function isWithin(card: Card | undefined, id: string, family: Family): boolean {
  if (!card) return false;
  return card.id === id || isWithin(family.cards.get(card.parentId), id, family);
}

function glanceAt(live: LiveSession): () => void {
  const disconnect = live.connect();
  const unsubscribe = live.subscribe(() => live.get().connection === "live" && hangUp());
  function hangUp(): void {
    unsubscribe();
    disconnect();
  }
  return hangUp;
}
