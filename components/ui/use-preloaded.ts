import { useEffect } from "react";

const SETTLED_MS = 2_000;

/** Fetches a script once the page has settled, so that it is there even while the server is away. */
export function usePreloaded(load: () => Promise<unknown>): void {
  useEffect(() => {
    // A failure is reported when the script is wanted.
    const timer = setTimeout(() => void load().catch(() => {}), SETTLED_MS);
    return () => clearTimeout(timer);
  }, [load]);
}
