import { statusAfter, type Card, type Session, type Status } from "@/lib/domain/session";
import { required } from "@/lib/util/assert";
import { getOrCreate } from "@/lib/util/maps";
import { isWork } from "./time-scale";
import { durationOf, type TrackItem, type Track, type Tracks } from "./tracks";

export const ROW_FILTERS = {
  all: "All children",
  trouble: "Failures and retries",
  people: "Waited for people",
  slowest: "Slowest first",
};
export type RowFilter = keyof typeof ROW_FILTERS;

export interface TimelineRow {
  id: string;
  /** Null for the open session, which is always the first row. */
  parentId: string | null;
  label: string;
  status: Status;
  depth: number;
  track: Track;
}

const TROUBLE = new Set<TrackItem["kind"]>(["failed", "held", "unknown", "crash", "shutdown"]);

export function workedMs({ spans }: Track, now: number): number {
  return spans.reduce((sum, span) => sum + (isWork(span.kind) ? durationOf(span, now) : 0), 0);
}

/** Each child comes before its own children. One whose lane has not arrived yet is left out. */
export function timelineRows(
  session: Session,
  cards: ReadonlyMap<string, Card>,
  { byId, at }: Tracks,
  rowFilter: RowFilter,
): TimelineRow[] {
  const childrenOf = new Map<string, Card[]>();
  for (const card of cards.values()) getOrCreate(childrenOf, card.parentId, () => []).push(card);
  const beneath = (parentId: string, depth: number): TimelineRow[] =>
    (childrenOf.get(parentId) ?? []).flatMap(({ id, label, status }) => {
      const track = byId.get(id);
      return track
        ? [{ id, parentId, label, status, depth, track }, ...beneath(id, depth + 1)]
        : [];
    });
  const { id, title: label, status } = session;
  const ownTrack = required(byId.get(id), "A timeline has the lane of its own session.");
  const top = { id, parentId: null, label, status, depth: 0, track: ownTrack };
  return [top, ...applyRowFilter(beneath(id, 0), rowFilter, at)];
}

function applyRowFilter(rows: TimelineRow[], rowFilter: RowFilter, now: number): TimelineRow[] {
  if (rowFilter === "all") return rows;
  const flat = rows.map((row) => ({ ...row, depth: 0 }));
  if (rowFilter === "slowest") {
    return flat
      .map((row) => ({ row, ms: workedMs(row.track, now) }))
      .toSorted((a, b) => b.ms - a.ms)
      .map(({ row }) => row);
  }
  const isWanted = rowFilter === "trouble" ? isTrouble : ({ kind }: TrackItem) => kind === "person";
  return flat.filter(({ track }) => track.items.some(isWanted));
}

function isTrouble(item: TrackItem): boolean {
  if (item.kind !== "ending") return TROUBLE.has(item.kind);
  return statusAfter(item.run.stopReason) === "failed";
}
