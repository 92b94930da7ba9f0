import { type ClipboardEvent, useEffect, useState } from "react";
import { usePreloaded } from "@/components/ui/use-preloaded";
import type { AttachmentTray } from "@/lib/client/attachments/attachment-tray";
import { pickedFromDrop, pickedFile } from "@/lib/client/attachments/picked-item";
import { loadTrayItems } from ".";

/** Fills a tray. Drops are accepted anywhere, since a miss would navigate away. */
export function useDropAndPaste(tray: AttachmentTray): {
  isDragging: boolean;
  onPaste: (event: ClipboardEvent) => void;
} {
  const [isDragging, setDragging] = useState(false);
  usePreloaded(loadTrayItems);

  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragover" || event.relatedTarget !== null);
      if (event.type === "drop") tray.add(pickedFromDrop(event.dataTransfer));
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [tray]);

  const onPaste = (event: ClipboardEvent): void => {
    const { files, types } = event.clipboardData;
    // Word and Excel copy a picture of the selection along with its text.
    if (files.length === 0 || (types.includes("text/html") && types.includes("text/plain"))) return;
    event.preventDefault();
    tray.add([...files].map(pickedFile));
  };
  return { isDragging, onPaste };
}
