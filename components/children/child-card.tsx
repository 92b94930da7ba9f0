import { ChevronRight, RotateCcw, Square } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useWorkspace } from "@/components/shell/workspace";
import { Button } from "@/components/ui/button";
import { Refusal } from "@/components/ui/callout";
import { StatusIcon, StatusWord } from "@/components/ui/status";
import { sessionHref } from "@/lib/client/addresses";
import { hasEnded } from "@/lib/client/family";
import { type Action, useResume, useStop } from "@/lib/client/session-actions";
import { useLive } from "@/lib/client/use-live";
import type { Card } from "@/lib/domain/session";
import { Attempts, ChildFacts } from "./child-facts";
import { ResultPreview } from "./result";

/** A child, live, where it was delegated. Each part watches only what it shows. */
export function ChildCard({ id }: { id: string }): ReactNode {
  const { canWrite } = useWorkspace();
  const card = useLive((state) => state.family.cards.get(id));
  if (!card) return null;
  const { label, status } = card;
  const opens = card.mode === "local";

  return (
    <article
      data-testid="child-card"
      data-status={status}
      aria-label={label}
      className="relative grid grid-cols-[auto_minmax(0,1fr)] items-center gap-x-2.5 rounded-xl border bg-raised px-3 pt-1.5 pb-2.5 shadow-card transition-colors has-[[data-opens]:hover]:border-edge"
    >
      <StatusIcon status={status} />
      <div className="flex min-h-7 items-center gap-2">
        {opens ? (
          <Link
            data-opens
            href={sessionHref(id)}
            prefetch={false}
            className="truncate font-semibold outline-none after:absolute after:inset-0 after:z-1 after:rounded-xl after:outline-accent focus-visible:after:outline-2"
          >
            {label}
          </Link>
        ) : (
          <span className="truncate font-semibold">{label}</span>
        )}
        <StatusWord status={status} className="me-auto" />
        {canWrite && !hasEnded(status) && <StopChild card={card} />}
        {canWrite && opens && status === "failed" && <RetryChild card={card} />}
        {opens && <ChevronRight className="text-muted" />}
      </div>
      <div className="col-start-2 flex flex-col gap-1.5">
        {hasEnded(status) ? <Outcome card={card} /> : <Activity card={card} />}
        <Attempts card={card} />
        <ChildFacts card={card} />
      </div>
    </article>
  );
}

function Outcome({ card: { preview, error, status } }: { card: Card }): ReactNode {
  return (
    <>
      {error && (
        <p
          className={`line-clamp-4 wrap-anywhere ${status === "failed" ? "text-bad" : "text-muted"}`}
        >
          {error}
        </p>
      )}
      {preview && <ResultPreview preview={preview} />}
    </>
  );
}

function Activity({ card: { id, status } }: { card: Card }): ReactNode {
  const progress = useLive((state) => state.family.progress.get(id));
  // A child's page knows only its own descendants, and the queue is the whole tree's.
  const place = useLive((state) =>
    state.session.parentId === null ? state.family.queue.get(id) : undefined,
  );
  const activity =
    status === "queued" && place ? `Number ${place} in the queue` : progress?.activity;
  return (
    <div>
      {activity && <p className="line-clamp-2 text-soft wrap-anywhere">{activity}</p>}
      {progress?.tail && (
        // What overflows is the start, so that the newest words stay in view.
        <div className="flex max-h-10 flex-col justify-end overflow-hidden text-muted">
          <p dir="auto" className="wrap-anywhere">
            {progress.tail}
          </p>
        </div>
      )}
    </div>
  );
}

function StopChild({ card }: { card: Card }): ReactNode {
  const stop = useStop(card.id, "tree");
  return (
    <ChildAction verb="Stop" card={card} action={stop}>
      <Square className="scale-75 fill-current" />
    </ChildAction>
  );
}

function RetryChild({ card }: { card: Card }): ReactNode {
  const retry = useResume(card.id);
  return (
    <ChildAction verb="Retry" card={card} action={retry}>
      <RotateCcw />
    </ChildAction>
  );
}

interface ActionProps {
  verb: string;
  card: Card;
  action: Action;
  children: ReactNode;
}

function ChildAction({ verb, card, action, children }: ActionProps): ReactNode {
  return (
    <>
      <Refusal error={action.error} className="py-1" />
      <Button
        variant="ghost"
        size="small"
        aria-label={`${verb} ${card.label}`}
        className="relative z-2 -me-1.5"
        disabled={action.isPending}
        onClick={() => action.mutate()}
      >
        {children}
        {verb}
      </Button>
    </>
  );
}
