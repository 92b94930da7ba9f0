import { useSyncExternalStore } from "react";
import type { Observed } from "./observed";

/** Redraws only when the selected value changes, so `select` must not build a new object. */
export function useObserved<State extends object, Value>(
  observed: Observed<State>,
  select: (state: State) => Value,
): Value {
  const read = (): Value => select(observed.get());
  return useSyncExternalStore(observed.subscribe, read, read);
}
