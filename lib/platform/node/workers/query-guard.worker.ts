// A thread of the query's process, which can act while the main one is busy with a workbook.
import { rmSync } from "node:fs";
import { workerData } from "node:worker_threads";

const WATCH_MS = 50;

const { memoryBytes, server } = workerData as { memoryBytes: number; server: number };
const folder = process.cwd();

function isServerAlive(): boolean {
  try {
    // An orphan gets another parent, except on Windows.
    return process.ppid === server && process.kill(server, 0);
  } catch {
    return false;
  }
}

setInterval(() => {
  if (process.memoryUsage.rss() <= memoryBytes && isServerAlive()) return;
  try {
    if (!isServerAlive()) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } finally {
    process.kill(process.pid, "SIGKILL");
  }
}, WATCH_MS);
