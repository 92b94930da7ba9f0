// Loaded into a server with `--import`. It tells whoever connects what the process has used.
import { createServer } from "node:net";
import { isMainThread } from "node:worker_threads";
import { ownUsage } from "../support/usage";

if (isMainThread) {
  const meter = createServer((socket) => socket.end(JSON.stringify(ownUsage())));
  meter.listen(process.env.BENCH_METER).unref();
}
