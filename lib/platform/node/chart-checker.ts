import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { chartFault, type CheckChart, tooSlow } from "@/lib/charts/spec";
import { SerialQueue } from "@/lib/util/serial-queue";
import { unwrapOutcome, type WorkerOutcome } from "./workers/messages";

const HEAP_MEGABYTES = 768;
const IDLE_MS = 30_000;

/**
 * Draws each chart once, to find what a browser would. That takes a process, since a thread that
 * asks for too much memory at once ends the whole server. `root` is Skein's own folder.
 */
export function chartChecker(root: string): CheckChart {
  const queue = new SerialQueue();
  let child: ChildProcess | undefined;
  let idle: NodeJS.Timeout | undefined;
  const end = (): void => {
    child?.kill("SIGKILL");
    child = undefined;
  };
  return (input, signal) =>
    queue.run(async () => {
      signal.throwIfAborted();
      clearTimeout(idle);
      if (!child?.connected) child = start(root);
      const outcome = await outcomeOf(child, input, signal).catch((error: unknown) => {
        end();
        throw error;
      });
      idle = setTimeout(end, IDLE_MS).unref();
      unwrapOutcome(outcome);
    });
}

function start(root: string): ChildProcess {
  return fork(join(root, "dist", "charts.worker.js"), {
    env: {} as NodeJS.ProcessEnv,
    execArgv: [`--max-old-space-size=${HEAP_MEGABYTES}`],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
}

async function outcomeOf(
  child: ChildProcess,
  job: object,
  stop: AbortSignal,
): Promise<WorkerOutcome> {
  const done = new AbortController();
  const signal = AbortSignal.any([stop, done.signal]);
  child.ref();
  // If it cannot be sent, the process has gone, which its exit reports.
  child.send(job, () => {});
  try {
    const [outcome] = (await Promise.race([
      once(child, "message", { signal }),
      once(child, "exit", { signal }).then(([code, killedBy]) => {
        if (killedBy === null) throw new Error(`The process that draws charts failed (${code}).`);
        throw killedBy === "SIGKILL" ? tooSlow() : chartFault("It needs too much memory to draw.");
      }),
    ])) as [WorkerOutcome];
    return outcome;
  } finally {
    done.abort();
    child.unref();
    child.channel?.unref();
  }
}
