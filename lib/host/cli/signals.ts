export type StopSignal = "SIGINT" | "SIGTERM";

/**
 * From now on, these signals resolve the promise and no longer end the process. Repeats are
 * ignored: a signal sent to the whole group arrives twice, because npm passes on its own.
 */
export function stopSignal(): Promise<StopSignal> {
  return new Promise((resolve) => {
    process.on("SIGINT", resolve).on("SIGTERM", resolve);
  });
}
