import { useEffect } from "react";

const PRELOAD_DELAY_MS = 2_000;

/** Fetches a script shortly after the page loads, so it is available if the server goes down. */
export function usePreloaded(load: () => Promise<unknown>): void {
  useEffect(() => {
    // After a failure, the script is asked for again when it is wanted.
    const timer = setTimeout(() => void load().catch(() => {}), PRELOAD_DELAY_MS);
    return () => clearTimeout(timer);
  }, [load]);
}
