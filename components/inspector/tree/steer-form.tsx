import { useMutation } from "@tanstack/react-query";
import { ArrowUp } from "lucide-react";
import { nanoid } from "nanoid";
import type { ReactNode } from "react";
import { useSavedText } from "@/components/chat/use-saved-text";
import { IconButton } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { isEnter } from "@/components/ui/keyboard";
import { sendMessage } from "@/lib/client/api/session-actions";
import { hasEnded } from "@/lib/client/live/subtree";
import type { Card } from "@/lib/domain/session";

/** By child. Under the same id, a message whose answer was lost is never stored twice. */
const unanswered = new Map<string, { id: string; text: string }>();

/** Steers a child at work, or continues one that has ended. It shares its text with the child's page. */
export function SteerForm({ card }: { card: Card }): ReactNode {
  const [text, revise] = useSavedText(card.id);
  const send = useMutation({
    mutationFn: async (sent: string) => {
      const earlier = unanswered.get(card.id);
      const message = earlier?.text === sent ? earlier : { id: nanoid(), text: sent };
      unanswered.set(card.id, message);
      await sendMessage(card.id, message);
      unanswered.delete(card.id);
      revise((now) => (now === sent ? "" : now));
    },
  });
  const isReady = text.trim() !== "" && !send.isPending;
  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    if (isReady) send.mutate(text);
  };
  const verb = hasEnded(card.status) ? "Continue" : "Steer";

  return (
    <form onSubmit={submit} className="shrink-0 border-t p-2">
      <ErrorMessage error={send.error} className="mb-1.5 px-1" />
      <div className="flex items-end gap-1.5">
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
      </div>
    </form>
  );
}
