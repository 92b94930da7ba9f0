import type { Log } from "@/lib/domain/log";

/** One line of JSON on stderr for each event. */
export const log: Log = (event, fields) => {
  console.error(JSON.stringify({ time: new Date().toISOString(), event, ...fields }));
};
