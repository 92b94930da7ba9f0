import { useSyncExternalStore } from "react";
import type { ExternalStore } from "./external-store";

/** Redraws only when the selected value changes, so `select` must not build a new object. */
export function useExternalStore<State extends object, Value>(
  store: ExternalStore<State>,
  select: (state: State) => Value,
): Value {
  const read = (): Value => select(store.get());
  return useSyncExternalStore(store.subscribe, read, read);
}
