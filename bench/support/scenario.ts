import type { Result } from "./results";

export interface Options {
  /** Multiplies the size of the workload. Targets are stated for 1. */
  scale: number;
  /** How often each thing is measured. */
  repeat: number;
}

/** One benchmark. It starts whatever it needs, so that it can run alone. */
export interface Scenario {
  about: string;
  run(options: Options): Promise<Result[]>;
}
