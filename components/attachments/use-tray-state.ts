import { useSyncExternalStore } from "react";
import type { Tray } from "@/lib/client/tray";

export function useTrayState<Value>(
  tray: Tray,
  select: (state: ReturnType<Tray["get"]>) => Value,
): Value {
  const read = (): Value => select(tray.get());
  return useSyncExternalStore(tray.subscribe, read, read);
}
