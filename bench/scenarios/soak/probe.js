// Loaded into the soak's server. Prints what the process holds, after collecting its garbage.
import { readdirSync, readFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

/**
 * @param {number | string} pid
 * @returns {number}
 */
function descendantsOf(pid) {
  try {
    return readdirSync(`/proc/${pid}/task`)
      .flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").split(" "))
      .filter(Boolean)
      .reduce((count, child) => count + 1 + descendantsOf(child), 0);
  } catch {
    // It has just ended.
    return 0;
  }
}

/** @returns {void} */
function printVitals() {
  globalThis.gc?.();
  const { heapUsed, rss } = process.memoryUsage();
  const vitals = {
    heapMb: heapUsed / 1e6,
    residentMb: rss / 1e6,
    descriptors: readdirSync("/proc/self/fd").length,
    handles: process.getActiveResourcesInfo().length,
    threads: readdirSync("/proc/self/task").length,
    processes: descendantsOf(process.pid),
  };
  console.log(`vitals ${JSON.stringify(vitals)}`);
}

if (isMainThread) setInterval(printVitals, Number(process.env.SOAK_SAMPLE_MS)).unref();
