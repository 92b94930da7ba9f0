import { useRef, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { useHydrated } from "@/components/ui/use-hydrated";
import { readDraft, saveDraft } from "@/lib/client/browser/drafts";

export type UpdateText = (change: (text: string) => string) => void;

export function useDraftKey(sessionId: string | undefined): string {
  return `${useShell().principal.id}/${sessionId ?? "new"}`;
}

/** What this person has typed for a session, kept in their browser until it is sent. */
export function useSavedText(sessionId: string | undefined): [string, UpdateText] {
  const key = useDraftKey(sessionId);
  const [text, setText] = useState<string>();
  if (useHydrated() && text === undefined) setText(readDraft(key));
  // A change can come long after the render that it belongs to, as when uploads end.
  const latest = useRef<string>(null);
  const revise: UpdateText = (change) => {
    latest.current = change(latest.current ?? text ?? "");
    saveDraft(key, latest.current);
    setText(latest.current);
  };
  return [text ?? "", revise];
}
