import { useEffect, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { AttachmentTray } from "@/lib/client/attachments/attachment-tray";
import { keepInDraft } from "@/lib/client/attachments/tray-draft";
import type { WrittenMessage } from "@/lib/client/outbox/unsent-message";
import { useExternalStore } from "@/lib/client/state/use-external-store";
import { type UpdateText, useDraftKey, useSavedText } from "./use-saved-text";

interface Draft {
  text: string;
  revise: UpdateText;
  tray: AttachmentTray;
  isEmpty: boolean;
  /** The tray has attachments or errors. */
  showsTray: boolean;
  /** Puts a message that was not sent in front of whatever has been written since. */
  putBack: (message: WrittenMessage) => void;
}

/** The message that this person is writing for a session, with its attachments. */
export function useDraft(sessionId: string | undefined): Draft {
  const [text, revise] = useSavedText(sessionId);
  const { maxUploadBytes } = useShell();
  const [tray] = useState(() => new AttachmentTray(maxUploadBytes));
  const key = `${useDraftKey(sessionId)}/attachments`;
  useEffect(() => {
    const stopKeeping = keepInDraft(tray, key);
    return () => {
      stopKeeping();
      tray.close();
    };
  }, [tray, key]);
  const hasAttachments = useExternalStore(tray, ({ items }) => items.length > 0);
  const hasErrors = useExternalStore(tray, ({ errors }) => errors.length > 0);
  return {
    text,
    revise,
    tray,
    isEmpty: text.trim() === "" && !hasAttachments,
    showsTray: hasAttachments || hasErrors,
    putBack(message) {
      tray.putBack(message.attachments);
      revise((typed) => [message.text, typed].filter(Boolean).join("\n\n"));
    },
  };
}
