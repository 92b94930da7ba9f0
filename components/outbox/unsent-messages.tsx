import { Clock, Paperclip } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { StartForm } from "@/components/recipes";
import { COMPOSER_ID } from "@/components/shell/shell-context";
import { Button, ButtonLink } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { KEYBOARD_SCROLL_PROPS } from "@/components/ui/keyboard";
import { sessionHref } from "@/lib/client/browser/hrefs";
import { startRecipe } from "@/lib/client/outbox/delivery";
import { outbox } from "@/lib/client/outbox/outbox";
import type { UnsentMessage, WrittenMessage } from "@/lib/client/outbox/unsent-message";
import { useUnsent } from "@/lib/client/outbox/use-unsent";

/** Most messages are stored sooner, and would only flash here. */
const SHOWN_AFTER_MS = 300;

interface Props {
  /** Without it, those of every session are listed. */
  sessionId: string | undefined;
  /** Given a message that has been taken back out of the outbox. */
  onEdit: (message: WrittenMessage) => void;
}

/** The messages that wait in the outbox, above the field in which they were written. */
export function UnsentMessages({ sessionId, onEdit }: Props): ReactNode {
  const messages = useUnsent(sessionId);
  if (messages.length === 0) return null;
  return (
    <ul
      aria-label="Unsent messages"
      className="mb-2 flex max-h-[30dvh] flex-col gap-1.5 overflow-y-auto empty:hidden"
      {...KEYBOARD_SCROLL_PROPS}
    >
      {messages.map((message, at) => (
        <Item
          key={message.id}
          message={message}
          isElsewhere={sessionId === undefined}
          isBehind={messages
            .slice(0, at)
            .some(
              (earlier) => earlier.sessionId !== null && earlier.sessionId === message.sessionId,
            )}
          onEdit={() => {
            onEdit(message);
            outbox.remove(message.id);
          }}
        />
      ))}
    </ul>
  );
}

interface ItemProps {
  message: UnsentMessage;
  /** It is shown away from its session's page. */
  isElsewhere: boolean;
  /** An older message to its session has to be stored first. */
  isBehind: boolean;
  onEdit: () => void;
}

function Item({ message, isElsewhere, isBehind, onEdit }: ItemProps): ReactNode {
  const { id, sessionId, text, attachments, refusal, recipe } = message;
  const [isLate, setLate] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLate(true), SHOWN_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  if (recipe && sessionId !== null && !isElsewhere) {
    return (
      <StartForm
        recipe={recipe}
        verb="Start child"
        anchor={document.getElementById(COMPOSER_ID) ?? document.body}
        onStart={(values) =>
          startRecipe(sessionId, message, recipe, values).then(() => outbox.remove(id))
        }
        onClose={onEdit}
      />
    );
  }
  if (!isLate && refusal === undefined) return null;
  return (
    <li className="flex flex-wrap items-center gap-x-2 gap-y-1 rounded-xl border border-dashed border-edge px-3 py-2">
      <div className="flex min-w-0 grow basis-56 flex-col gap-1">
        {text && (
          <p dir="auto" className="line-clamp-2 whitespace-pre-wrap text-soft wrap-anywhere">
            {text}
          </p>
        )}
        {attachments.length > 0 && (
          <p className="flex items-center gap-1.5 text-xs text-muted">
            <Paperclip className="size-3.5" />
            <span className="truncate">{attachments.map(({ name }) => name).join(", ")}</span>
          </p>
        )}
        {refusal === undefined ? (
          <output className="flex gap-1.5 text-xs text-muted">
            <Clock className="mt-px size-3.5" />
            {progressOf(message, isBehind)}
          </output>
        ) : (
          <ErrorMessage error={new Error(`Not sent. ${refusal}`)} />
        )}
      </div>
      <div className="flex gap-1.5 empty:hidden">
        {isElsewhere && sessionId !== null && (
          <ButtonLink variant="ghost" size="small" href={sessionHref(sessionId)}>
            Open chat
          </ButtonLink>
        )}
        {(refusal !== undefined || recipe) && (
          <Button size="small" onClick={onEdit}>
            Edit
          </Button>
        )}
        {refusal !== undefined && (
          <Button size="small" onClick={() => outbox.retry(id)}>
            Try again
          </Button>
        )}
      </div>
    </li>
  );
}

function progressOf({ recipe, delay, isOnlyInTab }: UnsentMessage, isBehind: boolean): string {
  if (recipe) return "The recipe needs values.";
  const why = isBehind ? "It follows the message above." : delay;
  const warning = isOnlyInTab && "Keep this tab open, since your browser could not save it.";
  return ["Sending…", why, warning].filter(Boolean).join(" ");
}
