import type { Clock } from "@/lib/util/clock";

export const nodeClock: Clock = {
  now: () => Date.now(),
  steadyNow: () => performance.now(),
  after(ms, callback) {
    if (ms === 0) {
      const immediate = setImmediate(callback);
      return () => clearImmediate(immediate);
    }
    const timeout = setTimeout(callback, ms);
    return () => clearTimeout(timeout);
  },
};
