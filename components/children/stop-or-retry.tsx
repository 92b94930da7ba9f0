import { RotateCcw, Square } from "lucide-react";
import { useState, type ComponentProps, type ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { ErrorMessage } from "@/components/ui/callout";
import { resumeSession, stopSession } from "@/lib/client/api/session-actions";
import { hasEnded } from "@/lib/client/live/subtree";
import type { Card } from "@/lib/domain/session";

interface Props extends Pick<ComponentProps<typeof ActionButton>, "variant" | "className"> {
  card: Pick<Card, "id" | "label" | "status" | "mode">;
}

/**
 * Stops a child at work, or retries one that did not complete. An external child runs only once.
 * It belongs in a row that wraps, where an error takes a line of its own.
 */
export function StopOrRetry(props: Props): ReactNode {
  const { status, mode } = props.card;
  const isOver = hasEnded(status);
  if (status === "completed" || (isOver && mode === "external")) return null;
  return <Action key={String(isOver)} {...props} />;
}

function Action({ card: { id, label, status }, ...look }: Props): ReactNode {
  const [error, setError] = useState<Error | null>(null);
  const isOver = hasEnded(status);
  const verb = isOver ? "Retry" : "Stop";
  return (
    <>
      <ErrorMessage error={error} className="order-last basis-full pb-1" />
      <ActionButton
        {...look}
        size="small"
        aria-label={`${verb} ${label}`}
        action={() => (isOver ? resumeSession(id) : stopSession(id, "tree"))}
        onError={setError}
      >
        {isOver ? <RotateCcw /> : <Square className="scale-75 fill-current" />}
        {verb}
      </ActionButton>
    </>
  );
}
