import { useSyncExternalStore } from "react";
import { onWindowEvents } from "@/lib/client/browser/window-events";
import { useInspectorLocation } from "@/lib/client/inspector/location";

/** Below this width there is no room for the chat beside the inspector. */
const NARROW = "(width < 64rem)";
const onWidthChange = onWindowEvents("resize");

/** Whether the inspector hides the chat: on a phone, or by choice. */
export function useCoversChat(): boolean {
  const isFull = useInspectorLocation().get("full") !== null;
  return useSyncExternalStore(onWidthChange, () => matchMedia(NARROW).matches) || isFull;
}
