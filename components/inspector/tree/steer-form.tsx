import { ArrowUp } from "lucide-react";
import { nanoid } from "nanoid";
import { type ReactNode, useState } from "react";
import { IconButton } from "@/components/ui/button";
import { Refusal } from "@/components/ui/callout";
import { isEnter } from "@/components/ui/keys";
import { hasEnded } from "@/lib/client/family";
import { sendMessage } from "@/lib/client/session-actions";
import { useTask } from "@/lib/client/use-task";
import type { Card } from "@/lib/domain/session";

/** Under the same id, a message whose answer was lost is never stored twice. */
interface Unsent {
  id: string;
  text: string;
}

/** By child, so that looking at another loses nothing. */
const unsent = new Map<string, Unsent>();

/** Steers a child at work, or continues one that has ended. */
export function SteerForm({ card }: { card: Card }): ReactNode {
  const [draft, setDraft] = useState(unsent.get(card.id));
  const write = (text: string): void => {
    if (text === "") unsent.delete(card.id);
    else unsent.set(card.id, { id: nanoid(), text });
    setDraft(unsent.get(card.id));
  };
  const send = useTask(async (message: Unsent) => {
    await sendMessage(card.id, message);
    if (unsent.get(card.id) === message) write("");
  });
  const isReady = Boolean(draft?.text.trim()) && !send.isPending;
  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    if (isReady) send.mutate(draft!);
  };
  const verb = hasEnded(card.status) ? "Continue" : "Steer";

  return (
    <form onSubmit={submit} className="shrink-0 border-t p-2">
      <Refusal error={send.error} className="mb-1.5 px-1" />
      <div className="flex items-end gap-1.5">
        <textarea
          aria-label={`${verb} this child`}
          placeholder={`${verb} this child`}
          rows={1}
          dir="auto"
          value={draft?.text ?? ""}
          onChange={({ target }) => write(target.value)}
          onKeyDown={(event) => isEnter(event) && !event.shiftKey && submit(event)}
          className="field-sizing-content max-h-32 min-w-0 flex-1 resize-none rounded-lg border border-edge bg-raised px-2.5 py-1.25 outline-offset-0"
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
