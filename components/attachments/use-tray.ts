import { type ClipboardEvent, useEffect, useState } from "react";
import { useDraftKey } from "@/components/chat/use-saved-text";
import { usePreloaded } from "@/components/ui/use-preloaded";
import { AttachmentTray } from "@/lib/client/attachments/attachment-tray";
import { pickedFromDrop, pickedFile } from "@/lib/client/attachments/picked-item";
import { keepInDraft } from "@/lib/client/attachments/tray-draft";
import { loadTrayItems } from ".";

/** A composer's attachments. Drops are accepted anywhere, since a miss would navigate away. */
export function useTray(sessionId: string | undefined): {
  tray: AttachmentTray;
  isDragging: boolean;
  onPaste: (event: ClipboardEvent) => void;
} {
  const [tray] = useState(() => new AttachmentTray());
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

  const key = `${useDraftKey(sessionId)}/attachments`;
  useEffect(() => {
    const stopKeeping = keepInDraft(tray, key);
    return () => {
      stopKeeping();
      tray.close();
    };
  }, [tray, key]);

  const onPaste = (event: ClipboardEvent): void => {
    const { files, types } = event.clipboardData;
    // Word and Excel copy a picture of the selection along with its text.
    if (files.length === 0 || (types.includes("text/html") && types.includes("text/plain"))) return;
    event.preventDefault();
    tray.add([...files].map(pickedFile));
  };
  return { tray, isDragging, onPaste };
}
