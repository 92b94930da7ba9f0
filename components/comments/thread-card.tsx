import { Check, ChevronRight, CircleCheck, MessageSquare, RotateCcw } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { request } from "@/lib/client/api/http";
import { stepKey } from "@/lib/client/live/threads";
import type { Thread } from "@/lib/domain/comments";
import type { StepAddress } from "@/lib/domain/step-address";
import { pluralize } from "@/lib/util/text";
import { CommentForm } from "./comment-form";
import { CommentItem } from "./comment-item";
import { useSeenMention } from "./use-seen-mention";

interface Props {
  sessionId: string;
  step: StepAddress;
  /** Undefined until the step's first comment is stored. */
  thread: Thread | undefined;
  /** A person has asked to write in it. */
  isWanted?: boolean;
  /** They have nothing more to write. */
  onDone?: () => void;
  className?: string;
}

/** A step's comments, and the field for the next. A resolved thread is folded to one line. */
export function ThreadCard(props: Props): ReactNode {
  const { sessionId, step, thread, isWanted = false, onDone, className = "" } = props;
  const { canWrite } = useShell();
  const card = useRef<HTMLDivElement>(null);
  // The mark of a mention names the thread, which may lie far below the top of its step.
  const isLanding = useSearchParams().get("thread") === thread?.id;
  useEffect(() => {
    if (isLanding) card.current?.scrollIntoView({ block: "nearest" });
  }, [isLanding]);
  useSeenMention(card, thread, isLanding);
  const [choice, setUnfolded] = useState<boolean>();
  const isUnfolded = isWanted || !thread || (choice ?? (isLanding || !thread.resolved));
  const choose = (next: boolean | undefined): void => {
    setUnfolded(next);
    if (isWanted) onDone?.();
  };
  const save = (text: string, idempotencyKey: string): Promise<unknown> =>
    request("POST /sessions/{id}/comments", {
      params: { id: sessionId },
      body: { seq: step.seq, callId: step.callId, text },
      idempotencyKey,
    });
  const frame = thread?.resolved
    ? "border bg-panel"
    : "border border-accent/30 bg-raised shadow-card";

  return (
    <div
      ref={card}
      tabIndex={-1}
      data-testid="thread"
      className={`scroll-my-6 rounded-xl text-sm outline-none ${thread ? frame : ""} ${className}`}
    >
      {thread && <Heading thread={thread} isUnfolded={isUnfolded} onChoose={choose} />}
      {isUnfolded && (
        <div className={`flex flex-col gap-2.5 ${thread ? "px-3 pb-3" : ""}`}>
          {thread && (
            <ol aria-label="Comments" aria-live="polite" className="flex flex-col gap-2.5">
              {thread.comments.map((comment) => (
                <CommentItem
                  key={comment.id}
                  sessionId={sessionId}
                  comment={comment}
                  onDeleted={() => card.current?.focus()}
                />
              ))}
            </ol>
          )}
          {canWrite && (
            // It must not fold under someone's hands when another person resolves it.
            <div onFocus={() => setUnfolded(true)}>
              <CommentForm
                draftName={stepKey(sessionId, step)}
                label={thread ? "Reply" : "Comment"}
                verb={thread ? "Reply" : "Comment"}
                isWanted={isWanted}
                save={save}
                onCancel={() => onDone?.()}
              />
            </div>
          )}
        </div>
      )}
    </div>
  );
}

interface HeadingProps {
  thread: Thread;
  isUnfolded: boolean;
  /** Undefined leaves it to whether the thread is resolved. */
  onChoose: (isUnfolded: boolean | undefined) => void;
}

function Heading({ thread, isUnfolded, onChoose }: HeadingProps): ReactNode {
  const { id, sessionId, comments, resolved } = thread;
  const { canWrite } = useShell();
  const [error, setError] = useState<Error | null>(null);
  const toggleResolved = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    setError(null);
    onChoose(undefined);
    currentTarget.focus();
    request("PATCH /sessions/{id}/threads/{threadId}", {
      params: { id: sessionId, threadId: id },
      body: { resolved: !resolved },
    }).catch(setError);
  };
  return (
    <>
      <div className="flex items-center gap-2 py-1 ps-3 pe-1.5 touch:py-0">
        <button
          type="button"
          aria-expanded={isUnfolded}
          onClick={() => onChoose(!isUnfolded)}
          className="group flex h-7 min-w-0 flex-1 items-center gap-2 rounded-md text-xs text-muted hover:text-ink touch:h-11"
        >
          {resolved ? (
            <CircleCheck className="mx-1.25 size-3.5 text-good" />
          ) : (
            <MessageSquare className="mx-1.25 size-3.5 text-accent" />
          )}
          <span className="truncate">
            {pluralize(comments.length, "comment")}
            {resolved && ` · resolved by ${resolved.by.name}`}
          </span>
          <ChevronRight className="-ms-1 size-3.5 opacity-60 transition-transform group-aria-expanded:rotate-90" />
        </button>
        {canWrite && (
          <Button variant="ghost" size="small" onClick={toggleResolved}>
            {resolved ? <RotateCcw /> : <Check />}
            {resolved ? "Reopen" : "Resolve"}
          </Button>
        )}
      </div>
      <ErrorMessage error={error} className="px-3 pb-2" />
    </>
  );
}
