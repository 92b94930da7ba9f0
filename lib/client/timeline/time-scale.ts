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

/**
 * Maps each time to a position from 0 to 1. Within a burst the mapping is linear. The lulls
 * between bursts are folded, so that a night's wait for a person does not squeeze out the work.
 */
export class TimeScale {
  readonly bursts: Period[];
  /** The times at which bursts begin and end, and their positions. */
  private readonly times: number[];
  private readonly positions: number[];

  constructor({ periods, isOpen }: Bursts, now: number) {
    this.bursts = periods.map(({ from, to }) => ({
      from,
      to: to === Infinity ? Math.max(from, now) : to,
    }));
    if (isOpen || periods.length === 0) extend(this.bursts, { from: now, to: now });
    const last = this.bursts.at(-1)!;
    const busyMs = this.bursts.reduce((sum, { from, to }) => sum + to - from, 0);
    last.to += Math.max(0, MIN_EXTENT_MS - busyMs);
    const foldMs =
      Math.max(MIN_EXTENT_MS, busyMs) * Math.min(FOLD_SHARE, FOLDS_SHARE / this.bursts.length);

    this.times = this.bursts.flatMap(({ from, to }) => [from, to]);
    const reached = [0];
    for (let at = 1; at < this.times.length; at++) {
      reached.push(
        reached[at - 1]! + (at % 2 === 1 ? this.times[at]! - this.times[at - 1]! : foldMs),
      );
    }
    this.positions = reached.map((ms) => ms / reached.at(-1)!);
  }

  positionOf(time: number): number {
    return interpolate(this.times, this.positions, time);
  }

  timeAt(position: number): number {
    return interpolate(this.positions, this.times, position);
  }

  /** How much time the whole length would hold, were nothing folded. */
  get lengthMs(): number {
    const at = this.bursts.findIndex(({ from, to }) => to > from) * 2;
    return (
      (this.times[at + 1]! - this.times[at]!) / (this.positions[at + 1]! - this.positions[at]!)
    );
  }
}

function interpolate(inputs: number[], outputs: number[], value: number): number {
  let [low, high] = [0, inputs.length - 1];
  if (value <= inputs[low]!) return outputs[low]!;
  if (value >= inputs[high]!) return outputs[high]!;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (inputs[middle]! <= value) low = middle;
    else high = middle;
  }
  const share = (value - inputs[low]!) / (inputs[high]! - inputs[low]!);
  return outputs[low]! + share * (outputs[high]! - outputs[low]!);
}
