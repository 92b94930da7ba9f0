import { ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { prepend, useSavedText } from "@/components/chat/use-saved-text";
import { UnsentMessages } from "@/components/outbox/unsent-messages";
import { IconButton } from "@/components/ui/button";
import { isEnter } from "@/components/ui/keyboard";
import { hasEnded } from "@/lib/client/live/subtree";
import { outbox } from "@/lib/client/outbox/outbox";
import type { Card } from "@/lib/domain/session";

/** Steers a child at work, or continues one that has ended. It shares its text with the child's page. */
export function SteerForm({ card }: { card: Card }): ReactNode {
  const [text, revise] = useSavedText(card.id);
  const isReady = text.trim() !== "";
  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    if (!isReady) return;
    outbox.add({ sessionId: card.id, text, attachments: [] });
    revise(() => "");
  };
  const verb = hasEnded(card.status) ? "Continue" : "Steer";

  return (
    <div className="shrink-0 border-t p-2">
      <UnsentMessages sessionId={card.id} onEdit={(message) => revise(prepend(message.text))} />
      <form onSubmit={submit} className="flex items-end gap-1.5">
        <textarea
          aria-label={`${verb} this child`}
          placeholder={`${verb} this child`}
          rows={1}
          dir="auto"
          value={text}
          onChange={({ target }) => revise(() => target.value)}
          onKeyDown={(event) => isEnter(event) && !event.shiftKey && submit(event)}
          className="field-sizing-content max-h-32 min-w-0 flex-1 resize-none rounded-lg border border-edge bg-raised px-2.5 py-1.25 outline-offset-0 touch:min-h-11 touch:py-2.75"
        />
        <IconButton
          type="submit"
          variant="primary"
          icon={ArrowUp}
          label={verb}
          disabled={!isReady}
        />
      </form>
    </div>
  );
}
