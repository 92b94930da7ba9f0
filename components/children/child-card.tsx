import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { ThreadCount } from "@/components/comments/thread-count";
import { useShell } from "@/components/shell/shell-context";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import { isChildSession } from "@/lib/client/live/session-state";
import { hasEnded } from "@/lib/client/live/subtree";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import { describeHold } from "@/lib/client/text/hold";
import type { Card } from "@/lib/domain/session";
import { InterruptedAttempts, ChildFacts } from "./child-facts";
import { ResultPreview } from "./result";
import { StopOrRetry } from "./stop-or-retry";

/** A child, live, where it was delegated. Each part watches only what it shows. */
export function ChildCard({ id }: { id: string }): ReactNode {
  const { canWrite } = useShell();
  const live = useLiveSession();
  const card = useLive((state) => state.subtree.cards.get(id));
  if (!card) return null;
  const { label, status } = card;
  const opens = live.canOpen(card);

  return (
    <article
      data-testid="child-card"
      data-status={status}
      aria-label={label}
      className="@container relative isolate grid grid-cols-[auto_minmax(0,1fr)] gap-x-2.5 card px-3 pt-1.5 pb-2 transition-colors has-[[data-opens]:hover]:border-edge"
    >
      <div className="mt-1.5">
        <StatusIcon status={status} />
      </div>
      <div className="flex flex-wrap items-start gap-x-2">
        <div className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2 py-1">
          {opens ? (
            <Link
              data-opens
              href={live.hrefOf(id)}
              prefetch={false}
              className="truncate font-semibold outline-none after:absolute after:inset-0 after:z-1 after:rounded-xl after:outline-accent focus-visible:after:outline-2"
            >
              {label}
            </Link>
          ) : (
            <span className="truncate font-semibold">{label}</span>
          )}
          <StatusLabel status={status} />
          <ThreadCount sessionIds={[id]} className="self-center" />
          <Activity card={card} />
        </div>
        {canWrite && (
          <StopOrRetry card={card} variant="ghost" className="relative z-2 -me-1.5 touch:-my-2" />
        )}
        {opens && <ChevronRight className="mt-1.5 text-muted" />}
      </div>
      <div className="col-start-2 flex flex-col gap-1">
        {hasEnded(status) ? <Outcome card={card} /> : <DraftTail id={id} />}
        {card.hold && (
          <p className="line-clamp-2 text-soft wrap-anywhere">{describeHold(card.hold)}</p>
        )}
        <InterruptedAttempts card={card} />
        <ChildFacts card={card} />
      </div>
    </article>
  );
}

/** Where to find it, for an external child, which has no page. */
const WHOLE_RESULT = {
  parent: "Its receipt has the whole result.",
  caller: "Its caller has the whole result.",
};

function Outcome({ card: { preview, error, mode, delivery } }: { card: Card }): ReactNode {
  return (
    <>
      {error && <p className="line-clamp-4 text-soft wrap-anywhere">{error}</p>}
      {preview && <ResultPreview preview={preview} />}
      {preview?.shortened && (
        <p className="text-xs text-muted">
          {mode === "local" ? "Open it for the whole result." : WHOLE_RESULT[delivery]}
        </p>
      )}
    </>
  );
}

function Activity({ card: { id } }: { card: Card }): ReactNode {
  const activity = useLive((state) => {
    const { subtree } = state;
    // A child's page knows only its own descendants, and the queue is the whole tree's.
    const place = !isChildSession(state) && subtree.queue.get(id);
    return place ? `Number ${place} in the queue` : subtree.progress.get(id)?.activity;
  });
  if (!activity) return null;
  return (
    <p
      title={activity}
      className="min-w-0 grow basis-16 truncate text-xs text-muted @max-lg:basis-full @lg:-ms-0.5 @lg:before:me-1.5 @lg:before:content-['·']"
    >
      {activity}
    </p>
  );
}

const MARKDOWN_MARKS = /\*\*|`|^(#+|[-*]) /gm;

/** Two lines, whatever the text, so that a streaming card moves nothing below it. */
function DraftTail({ id }: { id: string }): ReactNode {
  const tail = useLive((state) => state.subtree.progress.get(id)?.tail);
  if (!tail) return null;
  return (
    // What overflows is the start, so that the newest words stay in view.
    <div className="flex h-10 flex-col justify-end overflow-hidden text-soft contain-strict">
      <p dir="auto" className="min-h-10 shrink-0 wrap-anywhere">
        {tail.replaceAll(MARKDOWN_MARKS, "")}
      </p>
    </div>
  );
}
