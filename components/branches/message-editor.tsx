import { type KeyboardEvent, type ReactNode, useState } from "react";
import { MentionWarnings } from "@/components/team/mention-warnings";
import { Button } from "@/components/ui/button";
import { isEnter } from "@/components/ui/keyboard";
import { useLive } from "@/lib/client/live/use-live";

interface Props {
  original: string;
  hasAttachments: boolean;
  isSending: boolean;
  onSend: (text: string) => void;
  onCancel: () => void;
}

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

export function MessageEditor(props: Props): ReactNode {
  const { original, hasAttachments, isSending, onSend, onCancel } = props;
  const [text, setText] = useState(original);
  const chat = useLive((state) => state.session);
  const canSend = !isSending && (hasAttachments || text.trim() !== "");
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && !event.nativeEvent.isComposing) onCancel();
    if (!isEnter(event) || event.shiftKey) return;
    event.preventDefault();
    if (canSend) onSend(text);
  };
  return (
    <div data-editing className="mt-1 rounded-2xl border border-accent/50 bg-raised shadow-card">
      <textarea
        ref={focusAtEnd}
        aria-label="Edited text"
        dir="auto"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
        className="block field-sizing-content max-h-[35dvh] w-full resize-none px-4 pt-3 pb-1 text-base outline-none"
      />
      <MentionWarnings text={text} audience={chat} />
      <div className="flex items-center gap-2 p-2 ps-4">
        <p className="me-auto text-xs text-muted">This starts a branch. The original stays.</p>
        <Button onClick={onCancel}>Cancel</Button>
        <Button variant="primary" disabled={!canSend} onClick={() => onSend(text)}>
          Branch
        </Button>
      </div>
    </div>
  );
}
