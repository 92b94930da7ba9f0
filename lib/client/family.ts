import type { Card, Progress, Status } from "@/lib/domain/session";

/** Where a child was delegated. It never changes, so the transcript need not watch the card. */
export type Placement = Pick<Card, "id" | "callId" | "afterSeq">;

/** How many children have each status. */
export type Tally = Readonly<Partial<Record<Status, number>>>;

/** A session's descendants, indexed so that each part of the page can watch only what it shows. */
export interface Family {
  cards: ReadonlyMap<string, Card>;
  /** Kept separate from the cards, because it changes many times a second. */
  progress: ReadonlyMap<string, Progress>;
  /** The session's own children, in order of creation. */
  placements: readonly Placement[];
  /** Counts all descendants, not only direct children. */
  tally: Tally;
  /** How many of each session's own children are running or queued. */
  childrenAtWork: ReadonlyMap<string, number>;
  /** How many of each child's descendants wait for a person. */
  waitingBeneath: ReadonlyMap<string, number>;
  /** The queue position of each queued child, from 1. */
  queue: ReadonlyMap<string, number>;
}

export const NO_FAMILY: Family = {
  cards: new Map(),
  progress: new Map(),
  placements: [],
  tally: {},
  childrenAtWork: new Map(),
  waitingBeneath: new Map(),
  queue: new Map(),
};

/** What needs a person comes first. */
export const BY_URGENCY: Status[] = [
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

export function timeAtWork({ workedMs, workingSince }: Card, now: number): number {
  return workedMs + (workingSince === null ? 0 : Math.max(0, now - workingSince));
}

export function withProgress(family: Family, changed: readonly Progress[]): Family {
  const progress = new Map(family.progress);
  for (const entry of changed) progress.set(entry.id, entry);
  return { ...family, progress };
}

export function withCards(family: Family, changed: readonly Card[], sessionId: string): Family {
  const born = changed
    .filter(({ id, parentId }) => parentId === sessionId && !family.cards.has(id))
    .toSorted((a, b) => a.position - b.position)
    .map(({ id, callId, afterSeq }) => ({ id, callId, afterSeq }));
  const cards = new Map(family.cards);
  for (const card of changed) cards.set(card.id, card);

  return {
    ...withProgress(family, changed),
    ...count(cards, sessionId),
    queue: queueAfter(family.queue, changed),
    cards,
    placements: born.length > 0 ? [...family.placements, ...born] : family.placements,
  };
}

export function tallyOf(cards: readonly Card[]): Tally {
  const tally: Partial<Record<Status, number>> = {};
  for (const { status } of cards) tally[status] = (tally[status] ?? 0) + 1;
  return tally;
}

function count(
  cards: Family["cards"],
  sessionId: string,
): Pick<Family, "tally" | "childrenAtWork" | "waitingBeneath"> {
  const descendants = [...cards.values()].filter(({ id }) => id !== sessionId);
  const childrenAtWork = new Map<string, number>();
  const waitingBeneath = new Map<string, number>();
  for (const { status, parentId } of descendants) {
    if (status === "running" || status === "queued") addOne(childrenAtWork, parentId);
    if (status !== "waiting") continue;
    for (let above = cards.get(parentId); above; above = cards.get(above.parentId)) {
      addOne(waitingBeneath, above.id);
    }
  }
  return { tally: tallyOf(descendants), childrenAtWork, waitingBeneath };
}

function addOne(counts: Map<string, number>, id: string): void {
  counts.set(id, (counts.get(id) ?? 0) + 1);
}

/** First come, first served. */
function queueAfter(before: Family["queue"], changed: readonly Card[]): Family["queue"] {
  const line = new Set(before.keys());
  const inOrder = changed.toSorted((a, b) => a.queuedAt - b.queuedAt || a.position - b.position);
  for (const { id, status } of inOrder) {
    if (status === "queued") line.add(id);
    else line.delete(id);
  }
  return new Map([...line].map((id, index) => [id, index + 1]));
}
