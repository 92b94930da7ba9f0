import type { Card, Status } from "@/lib/domain/session";
import { oneLine } from "@/lib/util/printable";

/** Every descendant of a chat, by id, in order of creation. */
export type CardsById = ReadonlyMap<string, Card>;

const MAX_DETAIL_CHARS = 200;

/** In the order in which they deserve a row when there are too few for all. */
const MARKS: Record<Status, string> = {
  waiting: "?",
  running: "●",
  failed: "✗",
  paused: "‖",
  queued: "○",
  cancelled: "–",
  completed: "✓",
  idle: "○",
};
const STATUSES = Object.keys(MARKS);

/** From the chat's own child down to this one. */
export function lineageOf(card: Card, cards: CardsById): Card[] {
  const parent = cards.get(card.parentId);
  return parent ? [...lineageOf(parent, cards), card] : [card];
}

/** Such as "Children: 2 running, 1 failed, 7 completed." */
export function formatStatusCounts(cards: CardsById): string {
  const all = [...cards.values()];
  const counts = STATUSES.flatMap((status) => {
    const { length } = all.filter((card) => card.status === status);
    return length > 0 ? [`${length} ${status}`] : [];
  });
  return `Children: ${counts.join(", ")}.`;
}

/** At most `maxRows` lines, each child beneath its parent. */
export function drawTree(cards: CardsById, maxRows: number): string[] {
  const urgentFirst = [...cards.values()].toSorted(
    (a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status),
  );
  const shown = new Set<Card>();
  for (const card of urgentFirst) {
    const missing = lineageOf(card, cards).filter((relative) => !shown.has(relative));
    if (shown.size + missing.length > maxRows) break;
    for (const relative of missing) shown.add(relative);
  }
  const ordered = [...shown].toSorted((a, b) => a.position - b.position);
  const linesOf = (card: Card, indent: string): string[] => [
    indent + describe(card),
    ...ordered
      .filter(({ parentId }) => parentId === card.id)
      .flatMap((child) => linesOf(child, `${indent}  `)),
  ];
  return ordered.filter(({ parentId }) => !cards.has(parentId)).flatMap((top) => linesOf(top, ""));
}

function describe({ status, label, error, activity, preview }: Card): string {
  const detail = (error ?? preview?.text ?? activity ?? "").slice(0, MAX_DETAIL_CHARS);
  return oneLine(`${MARKS[status]} ${label} [${status}] ${detail}`);
}
