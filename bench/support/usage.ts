import { readFileSync } from "node:fs";

/** What a process has used since it started, over all its threads. */
export interface Usage {
  cpuSeconds: number;
  peakBytes: number;
  /** How often a thread went to sleep of its own accord, which is how often one woke. */
  wakings: number;
}

export function ownUsage(): Usage {
  const { userCPUTime, systemCPUTime, maxRSS, voluntaryContextSwitches } = process.resourceUsage();
  // On Linux, `maxRSS` begins at the size of the parent process.
  const peakKilobytes =
    process.platform === "linux"
      ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))![1])
      : maxRSS;
  return {
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    peakBytes: peakKilobytes * 1024,
    wakings: voluntaryContextSwitches,
  };
}

export interface Cost extends Usage {
  wallSeconds: number;
}

/** What `work` adds to a process's usage. The peak is that of its whole life. */
export async function costOf(
  read: () => Usage | Promise<Usage>,
  work: () => Promise<unknown>,
): Promise<Cost> {
  const before = await read();
  const wallSeconds = (await millisecondsOf(work)) / 1_000;
  const { cpuSeconds, peakBytes, wakings } = await read();
  return {
    cpuSeconds: cpuSeconds - before.cpuSeconds,
    wakings: wakings - before.wakings,
    peakBytes,
    wallSeconds,
  };
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
