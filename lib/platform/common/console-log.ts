import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";

/** One line of JSON on stderr for each event. */
export const log: Log = (event, fields) => {
  const level = event.endsWith("failed") ? "error" : "info";
  console.error(JSON.stringify({ time: new Date().toISOString(), level, event, ...fields }));
};

/**
 * Next prints a page's error whole, and cannot be told not to. That of a failed query quotes its
 * values, such as a sign-in's token. Call this before Next loads.
 */
export function logPrintedErrors(logTo: Log): void {
  for (const method of ["error", "warn"] as const) {
    const print = console[method].bind(console);
    console[method] = (...given: unknown[]): void => {
      const error = given.find((one) => one instanceof Error);
      if (error) logTo("page.failed", errorLogFields(error));
      else print(...given);
    };
  }
}
