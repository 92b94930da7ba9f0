import type { Figure, Result } from "./results";

export interface Options {
  /** Multiplies the size of the workload. Targets are stated for 1. */
  scale: number;
  /** How often each request is timed. */
  repeat: number;
  /** How many fresh processes a figure of CPU or memory is the median of. */
  runs: number;
  /** How long the soak and the test of a tab's memory last. */
  minutes: number;
}

/** One benchmark. It starts whatever it needs, so that it can run alone. */
export interface Scenario {
  about: string;
  /** It runs only when it is named. */
  isOptional?: true;
  run(options: Options): Promise<(Result | Figure)[]>;
}

/** A size of the workload, at this scale. */
export const scaled = (size: number, scale: number): number => Math.ceil(size * scale);

export const times = <Item>(length: number, make: (at: number) => Item): Item[] =>
  Array.from({ length }, (_, at) => make(at));
