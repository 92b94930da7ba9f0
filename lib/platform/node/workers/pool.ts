import { on } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { required } from "@/lib/util/assert";
import { captureOutcome, unwrapOutcome } from "./messages";
import type { ServerCalls, FromWorker, WorkerOutcome, ToWorker } from "./messages";

const IDLE_MS = 30_000;

/**
 * Threads for code that can hold one, each with a capped heap and an empty environment. They start
 * on demand, do one job at a time and end when idle. The caller bounds how many jobs run at once.
 */
export class WorkerPool<Job, Result> {
  private readonly file: string;
  private readonly idle = new Map<Worker, NodeJS.Timeout>();

  /** `name` is that of a `name.worker.ts` in this folder, which `bundleCommand` has bundled. */
  constructor(
    root: string,
    name: string,
    private readonly heapMegabytes: number,
  ) {
    this.file = join(root, "dist", `${name}.worker.js`);
  }

  /** Rejects if the signal aborts or the worker dies, once the thread and its calls have ended. */
  async run(job: Job, calls: ServerCalls, signal: AbortSignal): Promise<Result> {
    signal.throwIfAborted();
    const worker = this.take();
    const outcome = await runJob(worker, job, calls, signal).catch(async (error: unknown) => {
      await worker.terminate();
      throw error;
    });
    this.release(worker);
    return unwrapOutcome(outcome) as Result;
  }

  private take(): Worker {
    const worker = [...this.idle.keys()].at(-1) ?? this.start();
    this.forget(worker);
    worker.ref();
    return worker;
  }

  private start(): Worker {
    const worker = new Worker(this.file, {
      env: {},
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: this.heapMegabytes },
    });
    // With no listener, an error in an idle worker would end the server.
    return worker.on("error", () => this.forget(worker));
  }

  private release(worker: Worker): void {
    const end = (): void => {
      this.forget(worker);
      void worker.terminate();
    };
    worker.unref();
    this.idle.set(worker, setTimeout(end, IDLE_MS).unref());
  }

  private forget(worker: Worker): void {
    clearTimeout(this.idle.get(worker));
    this.idle.delete(worker);
  }
}

/** Answers the job's calls one at a time, so that it cannot flood the server with them. */
async function runJob(
  worker: Worker,
  job: unknown,
  calls: ServerCalls,
  signal: AbortSignal,
): Promise<WorkerOutcome> {
  const send = (message: ToWorker): void => worker.postMessage(message);
  const messages = on(worker, "message", { signal, close: ["exit"] });
  send({ job });
  for await (const [message] of messages as AsyncIterable<[FromWorker]>) {
    if ("done" in message) return message.done;
    signal.throwIfAborted();
    const outcome = await captureOutcome(() => {
      const call = required(calls[message.name], "a worker calls only what its job offers");
      return call(...(message.args as never[]));
    });
    send({ answered: message.call, outcome });
  }
  throw new Error("The worker ended before its job did.");
}
