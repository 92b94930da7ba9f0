import { ArrowLeft, ArrowUpRight, X } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { AskWithForm } from "@/components/asks/ask-tray";
import { ScrollController } from "@/components/chat/scroll-controller";
import { Transcript } from "@/components/chat/transcript";
import { TranscriptContext } from "@/components/chat/use-linked-message";
import { InterruptedAttempts, ChildFacts } from "@/components/children/child-facts";
import { FinalResult } from "@/components/children/result";
import { StopOrRetry } from "@/components/children/stop-or-retry";
import { useShell } from "@/components/shell/shell-context";
import { Step } from "@/components/steps/step";
import { StepActions } from "@/components/steps/step-actions";
import { TrialsButton } from "@/components/trials";
import { ButtonLink, IconButton } from "@/components/ui/button";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import { navigateInspector } from "@/lib/client/inspector/location";
import { useChildSession } from "@/lib/client/inspector/use-child-session";
import { useResults } from "@/lib/client/inspector/use-outcomes";
import { hasEnded } from "@/lib/client/live/subtree";
import { LiveContext, useLive, useLiveSession } from "@/lib/client/live/use-live";
import type { Card } from "@/lib/domain/session";
import { EXTERNAL_RESULT } from "@/lib/domain/step-address";
import { ReceiptTimes } from "../receipts/receipt-times";
import { SteerForm } from "./steer-form";
import { TREE_ID } from "./tree-view";

const CHILD_TRANSCRIPT = { label: "Child's transcript", parameter: "at" };

const close = (): void => navigateInspector({ child: null, at: null });

/** The selected child: how it stands, its transcript, and what a person can do about it. */
export function ChildPane({ card }: { card: Card }): ReactNode {
  const live = useLiveSession();
  const { canWrite } = useShell();
  const opens = live.canOpen(card);
  const pane = useRef<HTMLElement>(null);
  // Where the pane takes the tree's place, the focus must follow it there and back.
  useEffect(() => {
    if (!document.activeElement?.checkVisibility() || document.activeElement === document.body) {
      pane.current!.focus();
    }
    return () => {
      if (document.activeElement === document.body) document.getElementById(TREE_ID)?.focus();
    };
  }, []);

  return (
    <section
      ref={pane}
      tabIndex={-1}
      aria-label="Selected child"
      className="flex min-w-0 flex-1 flex-col outline-none"
    >
      <div className="flex shrink-0 flex-col gap-1 border-b ps-3 pe-1 pt-1.5 pb-2">
        <div className="flex flex-wrap items-center">
          <IconButton
            icon={ArrowLeft}
            label="Back to the tree"
            className="-ms-2 me-1 @xl:hidden"
            onClick={close}
          />
          <StatusIcon status={card.status} />
          <h2 dir="auto" className="mx-2 flex-1 truncate font-semibold">
            {card.label}
          </h2>
          {canWrite && <StopOrRetry card={card} className="me-1" />}
          {opens && (
            <ButtonLink
              href={live.hrefOf(card.id)}
              variant="ghost"
              size="icon"
              aria-label="Open its page"
              title="Open its page"
            >
              <ArrowUpRight />
            </ButtonLink>
          )}
          <IconButton
            icon={X}
            label="Close this child"
            className="@max-xl:hidden"
            onClick={close}
          />
        </div>
        <div className="flex items-start gap-3">
          <StatusLabel status={card.status} className="shrink-0 py-0.5" />
          <ChildFacts card={card} />
          {!live.visit && <TrialsButton cards={[card]} className="ms-auto me-1 shrink-0" />}
        </div>
        <InterruptedAttempts card={card} />
        {hasEnded(card.status) && <ReceiptTimes activationId={card.activationId} />}
      </div>
      {opens ? <Conversation card={card} /> : <WithoutTranscript card={card} />}
      {card.error && (
        <p
          className={`shrink-0 border-t px-3 py-2 text-xs wrap-anywhere ${card.status === "failed" ? "bg-bad/6 text-bad" : "text-muted"}`}
        >
          {card.error}
        </p>
      )}
      {canWrite && opens && <SteerForm card={card} />}
    </section>
  );
}

function Conversation({ card }: { card: Card }): ReactNode {
  const [scroller] = useState(() => new ScrollController());
  return (
    <LiveContext value={useChildSession(card)}>
      <TranscriptContext value={CHILD_TRANSCRIPT}>
        <div className="flex min-h-0 flex-1 flex-col [--text-base--line-height:1.25rem] [--text-base:var(--text-sm)] [&_.column]:px-3">
          <Transcript scroller={scroller} />
        </div>
        <OwnAsk id={card.id} />
      </TranscriptContext>
    </LiveContext>
  );
}

/** An external agent keeps no transcript here, and a link may withhold one. */
function WithoutTranscript({ card }: { card: Card }): ReactNode {
  const tail = useLive((state) => state.subtree.progress.get(card.id)?.tail);
  const found = useResults().data?.results.find(({ childId }) => childId === card.id);
  return (
    <>
      <div className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-3">
        {found ? (
          <Step
            sessionId={card.id}
            step={card.mode === "external" ? { ...EXTERNAL_RESULT, kind: "result" } : null}
          >
            <FinalResult json={JSON.stringify(found.result)} files={found.files} />
            <div className="-my-2 -ms-2 flex empty:hidden">
              <StepActions />
            </div>
          </Step>
        ) : (
          <p className="text-soft wrap-anywhere">{tail}</p>
        )}
        <p className="text-xs text-muted">
          {card.mode === "external"
            ? "An external agent runs once, and has no transcript here."
            : "This link does not show children's transcripts."}
        </p>
      </div>
      <OwnAsk id={card.id} />
    </>
  );
}

function OwnAsk({ id }: { id: string }): ReactNode {
  const ask = useLive(
    (state) => state.loaded && state.session.asks.find(({ asker }) => asker.id === id),
  );
  if (!ask) return null;
  return (
    <div className="mx-2 mb-2 flex max-h-3/5 shrink-0 flex-col rounded-xl border border-warn/40 bg-raised">
      <AskWithForm key={ask.id} ask={ask} />
    </div>
  );
}
