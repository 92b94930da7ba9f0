import { statusAfter, type Card, type Session, type Status } from "@/lib/domain/session";
import { isWork } from "./scale";
import { lengthOf, type Item, type Track, type Tracks } from "./tracks";

export const ROW_CHOICES = {
  all: "All children",
  trouble: "Failures and retries",
  people: "Waited for people",
  slowest: "Slowest first",
};
export type RowChoice = keyof typeof ROW_CHOICES;

export interface Row {
  id: string;
  /** Null for the open session, which is always the first row. */
  parentId: string | null;
  label: string;
  status: Status;
  depth: number;
  track: Track;
}

const TROUBLE = new Set<Item["kind"]>(["failed", "held", "unknown", "crash", "shutdown"]);

export function workedMs({ spans }: Track, now: number): number {
  return spans.reduce((sum, span) => sum + (isWork(span.kind) ? lengthOf(span, now) : 0), 0);
}

/** Each child comes before its own children. One whose lane has not arrived yet is left out. */
export function rowsOf(
  session: Session,
  cards: ReadonlyMap<string, Card>,
  { byId, at }: Tracks,
  choice: RowChoice,
): Row[] {
  const childrenOf = new Map<string, Card[]>();
  for (const card of cards.values()) {
    if (!childrenOf.has(card.parentId)) childrenOf.set(card.parentId, []);
    childrenOf.get(card.parentId)!.push(card);
  }
  const beneath = (parentId: string, depth: number): Row[] =>
    (childrenOf.get(parentId) ?? []).flatMap(({ id, label, status }) => {
      const track = byId.get(id);
      return track
        ? [{ id, parentId, label, status, depth, track }, ...beneath(id, depth + 1)]
        : [];
    });
  const { id, title: label, status } = session;
  const top = { id, parentId: null, label, status, depth: 0, track: byId.get(id)! };
  return [top, ...chosen(beneath(id, 0), choice, at)];
}

function chosen(rows: Row[], choice: RowChoice, now: number): Row[] {
  if (choice === "all") return rows;
  const flat = rows.map((row) => ({ ...row, depth: 0 }));
  if (choice === "slowest") {
    const worked = new Map(flat.map(({ id, track }) => [id, workedMs(track, now)]));
    return flat.toSorted((a, b) => worked.get(b.id)! - worked.get(a.id)!);
  }
  const isWanted = choice === "trouble" ? isTrouble : ({ kind }: Item) => kind === "person";
  return flat.filter(({ track }) => track.items.some(isWanted));
}

function isTrouble(item: Item): boolean {
  if (item.kind !== "ending") return TROUBLE.has(item.kind);
  return statusAfter(item.run.stopReason) === "failed";
}
