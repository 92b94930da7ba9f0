import type { Result } from "./results";

export interface Options {
  /** Multiplies the size of the workload. Targets are stated for 1. */
  scale: number;
  /** How often each thing is measured. */
  repeat: number;
  /** How long the soak and the test of a tab's memory last. */
  minutes: number;
}

/** One benchmark. It starts whatever it needs, so that it can run alone. */
export interface Scenario {
  about: string;
  /** It runs only when it is named. */
  isOptional?: true;
  run(options: Options): Promise<Result[]>;
}
