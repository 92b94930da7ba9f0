// Loaded into a server with `--import`. It tells whoever connects what the process has used.
import { rmSync } from "node:fs";
import { createServer } from "node:net";
import { isMainThread } from "node:worker_threads";
import { ownUsage } from "../support/usage";

if (isMainThread) {
  // A server that started again has left the last one behind.
  rmSync(process.env.BENCH_METER!, { force: true });
  const meter = createServer((socket) => socket.end(JSON.stringify(ownUsage())));
  meter.listen(process.env.BENCH_METER).unref();
}
