import { ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { TrayItems } from "@/components/attachments";
import { useDraft } from "@/components/chat/use-draft";
import { UnsentMessages } from "@/components/outbox/unsent-messages";
import { IconButton } from "@/components/ui/button";
import { isEnter } from "@/components/ui/keyboard";
import { hasEnded } from "@/lib/client/live/subtree";
import { outbox } from "@/lib/client/outbox/outbox";
import type { Card } from "@/lib/domain/session";

/** Steers a child at work, or continues one that has ended. It shares its draft with the child's page. */
export function SteerForm({ card }: { card: Card }): ReactNode {
  const { text, revise, tray, isEmpty, showsTray, putBack } = useDraft(card.id);
  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    if (isEmpty) return;
    outbox.add({ sessionId: card.id, text, attachments: tray.take() });
    revise(() => "");
  };
  const verb = hasEnded(card.status) ? "Continue" : "Steer";

  return (
    <div className="shrink-0 border-t p-2">
      <UnsentMessages sessionId={card.id} onEdit={putBack} />
      {showsTray && (
        <div className="-mx-2 -mt-2 mb-2">
          <TrayItems tray={tray} />
        </div>
      )}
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
          disabled={isEmpty}
        />
      </form>
    </div>
  );
}
