import { useSyncExternalStore } from "react";
import { useInspectorAddress } from "@/lib/client/inspector-address";

/** Below this width there is no room for the chat beside the inspector. */
const NARROW = "(width < 64rem)";

/** Whether the inspector hides the chat: on a phone, or by choice. */
export function useCoversChat(): boolean {
  const isFull = useInspectorAddress().get("full") !== null;
  return useSyncExternalStore(onWidthChange, () => matchMedia(NARROW).matches) || isFull;
}

function onWidthChange(listener: () => void): () => void {
  const query = matchMedia(NARROW);
  query.addEventListener("change", listener);
  return () => query.removeEventListener("change", listener);
}
