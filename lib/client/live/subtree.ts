import type { Card, CardProgress, Status } from "@/lib/domain/session";

/** Where a child was delegated. It never changes, so the transcript need not watch the card. */
export type CardPlacement = Pick<Card, "id" | "callId" | "afterSeq">;

/** How many children have each status. */
export type StatusTally = Readonly<Partial<Record<Status, number>>>;

/** A session's descendants, indexed so that each part of the page can watch only what it shows. */
export interface Subtree {
  cards: ReadonlyMap<string, Card>;
  /** Kept separate from the cards, because it changes many times a second. */
  progress: ReadonlyMap<string, CardProgress>;
  /** The session's own children, in order of creation. */
  placements: readonly CardPlacement[];
  /** Counts all descendants, not only direct children. */
  tally: StatusTally;
  /** How many of each session's own children are running or queued. */
  activeChildren: ReadonlyMap<string, number>;
  /** How many of each child's descendants wait for a person. */
  waitingDescendants: ReadonlyMap<string, number>;
  /** The queue position of each queued child, from 1. */
  queue: ReadonlyMap<string, number>;
}

export const EMPTY_SUBTREE: Subtree = {
  cards: new Map(),
  progress: new Map(),
  placements: [],
  tally: {},
  activeChildren: new Map(),
  waitingDescendants: new Map(),
  queue: new Map(),
};

/** What needs a person comes first. */
export const STATUSES_BY_URGENCY: Status[] = [
  "waiting",
  "failed",
  "running",
  "queued",
  "paused",
  "completed",
  "cancelled",
];

export function hasEnded(status: Status): boolean {
  return status === "completed" || status === "failed" || status === "cancelled";
}

export function workingTimeMs(
  { workedMs, workingSince }: Pick<Card, "workedMs" | "workingSince">,
  now: number,
): number {
  return workedMs + (workingSince === null ? 0 : Math.max(0, now - workingSince));
}

export function withProgress(subtree: Subtree, changed: readonly CardProgress[]): Subtree {
  const progress = new Map(subtree.progress);
  for (const entry of changed) progress.set(entry.id, entry);
  return { ...subtree, progress };
}

export function withCards(subtree: Subtree, changed: readonly Card[], sessionId: string): Subtree {
  const added = changed
    .filter(({ id, parentId }) => parentId === sessionId && !subtree.cards.has(id))
    .toSorted((a, b) => a.position - b.position)
    .map(({ id, callId, afterSeq }) => ({ id, callId, afterSeq }));
  const cards = new Map(subtree.cards);
  for (const card of changed) cards.set(card.id, card);

  return {
    ...withProgress(subtree, changed),
    ...countDescendants(cards, sessionId),
    queue: queueAfter(subtree.queue, changed),
    cards,
    placements: added.length > 0 ? [...subtree.placements, ...added] : subtree.placements,
  };
}

export function tallyOf(cards: readonly Card[]): StatusTally {
  const tally: Partial<Record<Status, number>> = {};
  for (const { status } of cards) tally[status] = (tally[status] ?? 0) + 1;
  return tally;
}

function countDescendants(
  cards: Subtree["cards"],
  sessionId: string,
): Pick<Subtree, "tally" | "activeChildren" | "waitingDescendants"> {
  const descendants = [...cards.values()].filter(({ id }) => id !== sessionId);
  const activeChildren = new Map<string, number>();
  const waitingDescendants = new Map<string, number>();
  for (const { status, parentId } of descendants) {
    if (status === "running" || status === "queued") addOne(activeChildren, parentId);
    if (status !== "waiting") continue;
    for (let above = cards.get(parentId); above; above = cards.get(above.parentId)) {
      addOne(waitingDescendants, above.id);
    }
  }
  return { tally: tallyOf(descendants), activeChildren, waitingDescendants };
}

function addOne(counts: Map<string, number>, id: string): void {
  counts.set(id, (counts.get(id) ?? 0) + 1);
}

/** First come, first served. */
function queueAfter(before: Subtree["queue"], changed: readonly Card[]): Subtree["queue"] {
  const line = new Set(before.keys());
  const inOrder = changed.toSorted((a, b) => a.queuedAt - b.queuedAt || a.position - b.position);
  for (const { id, status, hold } of inOrder) {
    if (status === "queued" && !hold) line.add(id);
    else line.delete(id);
  }
  return new Map([...line].map((id, index) => [id, index + 1]));
}
