import type { Period, TimeScale } from "./time-scale";

const MIN_SHOWN_MS = 20;
const MIN_TICK_PX = 72;
const ROUND_MS = [1, 2, 5, 10, 20, 50, 100, 200, 500].concat(
  [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 21_600, 86_400].map(
    (s) => s * 1_000,
  ),
);
/** Room at both ends for the markers that lie there. */
const MARGIN_PX = 10;

/** `sinceMs` counts from the start of its burst, where it is 0. */
export interface Tick {
  time: number;
  x: number;
  sinceMs: number;
}

/** A part of the scale across so many pixels. A null period is all of it, however it grows. */
export class TimelineViewport {
  /** `start` and `length` are in the scale's units, from 0 to 1. */
  readonly start: number;
  readonly length: number;
  private readonly innerPx: number;

  constructor(
    readonly scale: TimeScale,
    readonly period: Period | null,
    readonly width: number,
  ) {
    const length = period ? scale.positionOf(period.to) - scale.positionOf(period.from) : 1;
    this.start = period && length > 0 ? scale.positionOf(period.from) : 0;
    this.length = length > 0 ? length : 1;
    this.innerPx = Math.max(1, width - 2 * MARGIN_PX);
  }

  xOf(time: number): number {
    return MARGIN_PX + ((this.scale.positionOf(time) - this.start) / this.length) * this.innerPx;
  }

  /** Whatever is at `x` stays there. */
  zoomed(factor: number, x = this.width / 2): Period | null {
    const share = (x - MARGIN_PX) / this.innerPx;
    const length = Math.max(this.length / factor, MIN_SHOWN_MS / this.scale.lengthMs);
    return this.periodOf(this.start + share * (this.length - length), length);
  }

  panned(px: number): Period | null {
    return this.periodOf(this.start + (px / this.innerPx) * this.length, this.length);
  }

  /** Moves only if the time is out of sight. */
  showing(time: number): Period | null {
    const x = this.xOf(time);
    return x >= 0 && x <= this.width - MARGIN_PX ? this.period : this.panned(x - this.width / 3);
  }

  periodOf(start: number, length: number): Period | null {
    if (length >= 1) return null;
    const first = Math.max(0, Math.min(start, 1 - length));
    return { from: this.scale.timeAt(first), to: this.scale.timeAt(first + length) };
  }

  ticks(): Tick[] {
    const msPerPx = (this.scale.lengthMs * this.length) / this.innerPx;
    const stepMs = ROUND_MS.find((ms) => ms >= msPerPx * MIN_TICK_PX) ?? msPerPx * MIN_TICK_PX;
    const first = this.scale.timeAt(this.start);
    const last = this.scale.timeAt(this.start + this.length);
    const ticks: Tick[] = [];
    for (const { from, to } of this.scale.bursts) {
      const skipped = Math.max(0, Math.ceil((first - from) / stepMs));
      for (let time = from + skipped * stepMs; time <= Math.min(to, last); time += stepMs) {
        const x = this.xOf(time);
        const previous = ticks.at(-1);
        const isCrowded = previous !== undefined && x - previous.x < MIN_TICK_PX - 1;
        // The start of a burst tells more than the last tick of the one before.
        if (isCrowded && previous.sinceMs === 0) continue;
        if (isCrowded) ticks.pop();
        ticks.push({ time, x, sinceMs: time - from });
      }
    }
    return ticks;
  }

  /** The folded lulls that are in sight and wide enough to see. */
  folds(): (Period & { x: number; width: number })[] {
    return this.scale.bursts.flatMap(({ to: from }, at, bursts) => {
      const to = bursts[at + 1]?.from;
      if (to === undefined) return [];
      const [left, right] = [Math.max(0, this.xOf(from)), Math.min(this.width, this.xOf(to))];
      return right - left >= 3 ? { from, to, x: left, width: right - left } : [];
    });
  }
}
