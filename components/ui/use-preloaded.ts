import { useEffect } from "react";

const PRELOAD_DELAY_MS = 2_000;

/** Fetches a script shortly after the page loads, so it is available if the server goes down. */
export function usePreloaded(load: () => Promise<unknown>): void {
  useEffect(() => {
    // A failure is reported when the script is wanted.
    const timer = setTimeout(() => void load().catch(() => {}), PRELOAD_DELAY_MS);
    return () => clearTimeout(timer);
  }, [load]);
}
