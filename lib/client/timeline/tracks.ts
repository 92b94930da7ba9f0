import type { Lane, TimedActivation, Timeline } from "@/lib/domain/timeline";
import { spansOf, type TimelineSpan, type SpanKind } from "./spans";

/** A point in time: an activation ends or another begins, or the server goes away. */
export type TrackMarker = { from: number; to: number } & (
  | { kind: "ending"; run: TimedActivation }
  | { kind: "again"; run: TimedActivation; isRetry: boolean }
  | { kind: "crash" | "shutdown" | "replayed" }
);

export type TrackItem = TimelineSpan | TrackMarker;

/** A lane, ready to draw. It stays the same object while nothing happens in it. */
export interface Track {
  lane: Lane;
  spans: TimelineSpan[];
  /** Its spans and markers, in order of time. */
  items: TrackItem[];
  /** Maps a child's activation id to the span of the step that read its notice. */
  noticeReaders: ReadonlyMap<string, TimelineSpan>;
}

export interface Tracks {
  at: number;
  byId: ReadonlyMap<string, Track>;
}

export const EMPTY_TRACKS: Tracks = { at: 0, byId: new Map() };

/** Merges the response to a request with `since: known.at`. */
export function mergeTimelineUpdate(known: Tracks, { at, lanes }: Timeline): Tracks {
  const byId = new Map(known.byId);
  const older = <Entry extends { at: number }>(entries: Entry[] = []): Entry[] =>
    entries.filter((entry) => entry.at < known.at);
  for (const update of lanes) {
    const before = byId.get(update.id)?.lane;
    const lane = {
      ...update,
      steps: [...older(before?.steps), ...update.steps],
      answers: [...older(before?.answers), ...update.answers],
      moments: [...older(before?.moments), ...update.moments],
    };
    byId.set(lane.id, trackOf(lane));
  }
  return { at, byId };
}

export function isMarker(item: TrackItem): item is TrackMarker {
  return ["ending", "again", "crash", "shutdown", "replayed"].includes(item.kind);
}

export function durationOf({ from, to }: TrackItem, now: number): number {
  return Math.max(0, (to ?? now) - from);
}

/** The time that these tracks have spent on each kind of thing. */
export function durationsByKind(tracks: Iterable<Track>, now: number): Map<SpanKind, number> {
  const totals = new Map<SpanKind, number>();
  for (const { spans } of tracks) {
    for (const span of spans) {
      totals.set(span.kind, (totals.get(span.kind) ?? 0) + durationOf(span, now));
    }
  }
  return totals;
}

function trackOf(lane: Lane): Track {
  const spans = spansOf(lane);
  const noticeReaders = new Map<string, TimelineSpan>();
  for (const span of spans) for (const id of span.step?.read ?? []) noticeReaders.set(id, span);
  const items = [...spans, ...markersOf(lane)].toSorted(
    (a, b) => a.from - b.from || (a.to ?? Infinity) - (b.to ?? Infinity),
  );
  return { lane, spans, items, noticeReaders };
}

function markersOf({ runs, moments }: Lane): TrackMarker[] {
  const markers: TrackMarker[] = [];
  for (const [index, run] of runs.entries()) {
    const { createdAt, settledAt } = run;
    const isRetry = runs[index - 1]?.stopReason !== "completed";
    if (index > 0) markers.push({ kind: "again", from: createdAt, to: createdAt, run, isRetry });
    if (settledAt !== null) markers.push({ kind: "ending", from: settledAt, to: settledAt, run });
  }
  for (const { kind, at } of moments) {
    if (kind === "crash" || kind === "shutdown" || kind === "replayed")
      markers.push({ kind, from: at, to: at });
  }
  return markers;
}
