import type { Log } from "@/lib/domain/log";

/** One line of JSON on stderr for each event. */
export const log: Log = (event, fields) => {
  const level = event.endsWith("failed") ? "error" : "info";
  console.error(JSON.stringify({ time: new Date().toISOString(), level, event, ...fields }));
};
