import { required } from "@/lib/util/assert";
import type { SpanKind } from "./spans";
import type { Track } from "./tracks";

/** A lull at least this long, with no agent at work, is folded. */
const MIN_FOLD_MS = 30_000;
/** Of the time that is not folded, the share that one fold gets, and that all get together. */
const FOLD_SHARE = 0.06;
const FOLDS_SHARE = 0.5;
const MIN_EXTENT_MS = 100;

const AT_WORK = new Set<SpanKind>(["model", "summary", "failed", "stopped", "tools", "working"]);

export interface Period {
  from: number;
  to: number;
}

export function isWork(kind: SpanKind): boolean {
  return AT_WORK.has(kind);
}

/** When anything happened, with short lulls bridged. Ongoing work ends at infinity. */
export interface Bursts {
  periods: Period[];
  isOpen: boolean;
}

export function burstsOf(tracks: Iterable<Track>): Bursts {
  const busy: Period[] = [];
  let isOpen = false;
  for (const { spans, items } of tracks) {
    for (const { from, to } of items) {
      busy.push({ from, to: from }, { from: to ?? from, to: to ?? from });
      isOpen ||= to === null;
    }
    for (const { kind, from, to } of spans)
      if (isWork(kind)) busy.push({ from, to: to ?? Infinity });
  }
  const periods: Period[] = [];
  for (const period of busy.toSorted((a, b) => a.from - b.from)) extend(periods, period);
  return { periods, isOpen };
}

function extend(periods: Period[], { from, to }: Period): void {
  const last = periods.at(-1);
  if (last && from - last.to < MIN_FOLD_MS) last.to = Math.max(last.to, to);
  else periods.push({ from, to });
}

interface Point {
  time: number;
  position: number;
}

/**
 * Maps each time to a position from 0 to 1. Within a burst the mapping is linear. The lulls
 * between bursts are folded, so that a night's wait for a person does not squeeze out the work.
 */
export class TimeScale {
  readonly bursts: Period[];
  /** How much time the whole length would hold, were nothing folded. */
  readonly lengthMs: number;
  /** Where each burst begins and ends, in order. */
  private readonly points: Point[];

  constructor({ periods, isOpen }: Bursts, now: number) {
    this.bursts = periods.map(({ from, to }) => ({
      from,
      to: to === Infinity ? Math.max(from, now) : to,
    }));
    if (isOpen || periods.length === 0) extend(this.bursts, { from: now, to: now });
    const last = required(this.bursts.at(-1), "An empty timeline is given one burst.");
    const busyMs = this.bursts.reduce((sum, { from, to }) => sum + to - from, 0);
    last.to += Math.max(0, MIN_EXTENT_MS - busyMs);
    const foldMs =
      Math.max(MIN_EXTENT_MS, busyMs) * Math.min(FOLD_SHARE, FOLDS_SHARE / this.bursts.length);

    let reachedMs = -foldMs;
    const reached = this.bursts.flatMap(({ from, to }) => [
      { time: from, ms: (reachedMs += foldMs) },
      { time: to, ms: (reachedMs += to - from) },
    ]);
    this.lengthMs = reachedMs;
    this.points = reached.map(({ time, ms }) => ({ time, position: ms / this.lengthMs }));
  }

  positionOf(time: number): number {
    return this.interpolate("time", "position", time);
  }

  timeAt(position: number): number {
    return this.interpolate("position", "time", position);
  }

  /** A value beyond either end gets that end's. */
  private interpolate(input: keyof Point, output: keyof Point, value: number): number {
    let [low, high] = [0, this.points.length - 1];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.pointAt(middle)[input] <= value) low = middle;
      else high = middle;
    }
    const [before, after] = [this.pointAt(low), this.pointAt(high)];
    if (value <= before[input]) return before[output];
    if (value >= after[input]) return after[output];
    const share = (value - before[input]) / (after[input] - before[input]);
    return before[output] + share * (after[output] - before[output]);
  }

  private pointAt(index: number): Point {
    return required(this.points[index], "The search stays among the points.");
  }
}
