import { useSyncExternalStore } from "react";
import { onWindowEvents } from "@/lib/client/browser/window-events";

/** As the `touch` variant in `globals.css`. */
const TOUCH = "(pointer: coarse) or (width < 40rem)";
const onResize = onWindowEvents("resize");

/** Whether controls are drawn large enough for a finger. */
export function useIsTouch(): boolean {
  return useSyncExternalStore(onResize, () => matchMedia(TOUCH).matches);
}
