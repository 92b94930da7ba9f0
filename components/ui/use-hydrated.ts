import { useSyncExternalStore } from "react";

const neverChanges = (): (() => void) => () => {};

/** False until the page's script runs. Until then a form would lose what is submitted to it. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
}
