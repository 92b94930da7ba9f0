import type { AgentCallOutcome } from "@/lib/db/schema/workflows";
import { required } from "@/lib/util/assert";
import { Mailbox } from "@/lib/util/mailbox";
import type { WorkflowProgram, WorkflowSandbox, ScriptState } from "@/lib/workflows/sandbox";
import { WorkerPool } from "./workers/pool";

const HEAP_MEGABYTES = 256;
/** For what the count of steps misses, such as a loop in which each step takes long. */
const ADVANCE_SECONDS = 30;

export type ScriptCalls = {
  /** Reports the script's state, and waits for more of its calls to end. Null ends the job. */
  exchange(state?: ScriptState): Promise<AgentCallOutcome[] | null>;
};

/** Each script has a worker to itself for as long as it is open. */
export function workerSandbox(root: string): WorkflowSandbox {
  const pool = new WorkerPool<WorkflowProgram, void>(root, "workflow", HEAP_MEGABYTES);
  return (program, signal) => {
    const inputs = new Mailbox<AgentCallOutcome[] | null>();
    const termination = new AbortController();
    let pending: { resolve(state: ScriptState): void; reject(error: unknown): void } | undefined;
    const calls: ScriptCalls = {
      async exchange(state) {
        if (state) required(pending, "a script runs only during an advance").resolve(state);
        return (await inputs.take(1))[0] ?? null;
      },
    };
    const job = pool.run(program, calls, termination.signal);
    job.catch((error: unknown) => pending?.reject(termination.signal.reason ?? error));

    return {
      advance(endings) {
        const terminate = (why: string): void => termination.abort(new Error(why));
        const onAbort = (): void => terminate("it was stopped.");
        const tooLong = `it computed for more than ${ADVANCE_SECONDS} seconds at a stretch.`;
        const deadline = setTimeout(terminate, ADVANCE_SECONDS * 1_000, tooLong);
        signal.addEventListener("abort", onAbort);
        return new Promise<ScriptState>((resolve, reject) => {
          pending = { resolve, reject };
          inputs.put(endings);
        }).finally(() => {
          clearTimeout(deadline);
          signal.removeEventListener("abort", onAbort);
        });
      },
      async close() {
        inputs.put(null);
        await job.catch(() => {});
      },
    };
  };
}
