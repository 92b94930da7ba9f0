import { setTimeout as delay } from "node:timers/promises";
import { Problem } from "@/lib/util/problem";

export type StopSignal = "SIGINT" | "SIGTERM";

/** A signal sent to the whole group arrives twice within this time, as npm passes on its own. */
const ECHO_MS = 1_000;

/** From now on, these signals resolve the promise and no longer end the process. */
export function waitForStopSignal(): Promise<StopSignal> {
  return new Promise((resolve) => {
    process.on("SIGINT", resolve).on("SIGTERM", resolve);
  });
}

/** Waits for the work that a signal started, and rejects if a second signal arrives. */
export function unlessSignalledAgain<Result>(
  work: Promise<Result>,
  consequence: string,
): Promise<Result> {
  const insisted = delay(ECHO_MS).then(waitForStopSignal);
  return Promise.race([work, insisted.then(() => Promise.reject(new Problem(503, consequence)))]);
}
