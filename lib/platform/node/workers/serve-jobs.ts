import { parentPort } from "node:worker_threads";
import { required } from "@/lib/util/assert";
import { captureOutcome, unwrapOutcome } from "./messages";
import type { ServerCalls, FromWorker, WorkerOutcome, ToWorker } from "./messages";

/** The inside of a WorkerPool's worker: call it from a `*.worker.ts` file. */
export function serveJobs<Job, Server extends ServerCalls>(
  run: (job: Job, server: Server) => Promise<unknown>,
): void {
  const port = required(parentPort, "jobs are served inside a worker");
  const send = (message: FromWorker): void => port.postMessage(message);
  const waiting = new Map<number, (outcome: WorkerOutcome) => void>();
  let calls = 0;

  const callOf = (name: string) => {
    return (...args: unknown[]): Promise<unknown> =>
      new Promise<WorkerOutcome>((resolve) => {
        waiting.set(++calls, resolve);
        send({ call: calls, name, args });
      }).then(unwrapOutcome);
  };
  const server = new Proxy({} as Server, { get: (_, name: string) => callOf(name) });

  port.on("message", (message: ToWorker) => {
    if ("job" in message) {
      void captureOutcome(() => run(message.job as Job, server)).then((done) => send({ done }));
    } else {
      required(waiting.get(message.answered), "each call is answered once")(message.outcome);
      waiting.delete(message.answered);
    }
  });
}
