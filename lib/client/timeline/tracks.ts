import type { Lane, Run, Timeline } from "@/lib/domain/timeline";
import { spansOf, type Span, type SpanKind } from "./spans";

/** A point in time: an activation ends or another begins, or the server goes away. */
export type Pin = { from: number; to: number } & (
  | { kind: "ending"; run: Run }
  | { kind: "again"; run: Run; isRetry: boolean }
  | { kind: "crash" | "shutdown" }
);

export type Item = Span | Pin;

/** A lane, ready to draw. It stays the same object while nothing happens in it. */
export interface Track {
  lane: Lane;
  spans: Span[];
  /** Its spans and markers, in order of time. */
  items: Item[];
  /** Maps a child's activation id to the span of the step that read its notice. */
  readers: ReadonlyMap<string, Span>;
}

export interface Tracks {
  at: number;
  byId: ReadonlyMap<string, Track>;
}

export const NO_TRACKS: Tracks = { at: 0, byId: new Map() };

/** Merges the response to a request with `since: known.at`. */
export function withNews(known: Tracks, { at, lanes }: Timeline): Tracks {
  const byId = new Map(known.byId);
  const older = <Entry extends { at: number }>(entries: Entry[] = []): Entry[] =>
    entries.filter((entry) => entry.at < known.at);
  for (const news of lanes) {
    const before = byId.get(news.id)?.lane;
    const lane = {
      ...news,
      steps: [...older(before?.steps), ...news.steps],
      answers: [...older(before?.answers), ...news.answers],
      moments: [...older(before?.moments), ...news.moments],
    };
    byId.set(lane.id, trackOf(lane));
  }
  return { at, byId };
}

export function isPin(item: Item): item is Pin {
  return ["ending", "again", "crash", "shutdown"].includes(item.kind);
}

export function lengthOf({ from, to }: Item, now: number): number {
  return Math.max(0, (to ?? now) - from);
}

/** The time that these tracks have spent on each kind of thing. */
export function totalsOf(tracks: Iterable<Track>, now: number): Map<SpanKind, number> {
  const totals = new Map<SpanKind, number>();
  for (const { spans } of tracks) {
    for (const span of spans) {
      totals.set(span.kind, (totals.get(span.kind) ?? 0) + lengthOf(span, now));
    }
  }
  return totals;
}

function trackOf(lane: Lane): Track {
  const spans = spansOf(lane);
  const readers = new Map<string, Span>();
  for (const span of spans) for (const id of span.step?.read ?? []) readers.set(id, span);
  const items = [...spans, ...pinsOf(lane)].toSorted(
    (a, b) => a.from - b.from || (a.to ?? Infinity) - (b.to ?? Infinity),
  );
  return { lane, spans, items, readers };
}

function pinsOf({ runs, moments }: Lane): Pin[] {
  const pins: Pin[] = [];
  for (const [index, run] of runs.entries()) {
    const { createdAt, settledAt } = run;
    const isRetry = runs[index - 1]?.stopReason !== "completed";
    if (index > 0) pins.push({ kind: "again", from: createdAt, to: createdAt, run, isRetry });
    if (settledAt !== null) pins.push({ kind: "ending", from: settledAt, to: settledAt, run });
  }
  for (const { kind, at } of moments) {
    if (kind === "crash" || kind === "shutdown") pins.push({ kind, from: at, to: at });
  }
  return pins;
}
