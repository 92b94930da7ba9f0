import { useMutation } from "@tanstack/react-query";
import { CircleSlash, RotateCcw, Undo2, type LucideIcon } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { ErrorMessage } from "@/components/ui/callout";
import { SteadyButton } from "@/components/ui/steady-button";
import { request } from "@/lib/client/api/http";
import { causeIdOf } from "@/lib/client/inspector/failure-causes";
import { useInspectorLocation } from "@/lib/client/inspector/location";
import { useLive } from "@/lib/client/live/use-live";
import {
  type SkipReason,
  planBulkAction,
  type BulkAction,
  type BulkActionOutcome,
} from "@/lib/domain/bulk-actions";
import type { Card } from "@/lib/domain/session";
import { pluralize } from "@/lib/util/text";
import { CancelQueuedDialog } from "./cancel-queued-dialog";
import { TopicNote } from "./topic";

const DONE: Record<BulkAction, string> = {
  "retry-failed": "retried",
  "retry-cancelled": "retried",
  "cancel-queued": "cancelled",
};

const EXEMPTIONS: Record<SkipReason, string> = {
  external: "external",
  "has-children": "with children already started",
};

interface BulkActionControls {
  button?: ReactNode;
  /** Says which children it would leave alone. */
  note?: ReactNode;
}

/** Bulk retry and cancel, with the last outcome. Selecting a failure cause narrows the retry. */
export function useBulkActions(
  descendants: Card[],
): Record<BulkAction, BulkActionControls> & { report: ReactNode } {
  const { canWrite } = useShell();
  const id = useLive((state) => state.session.id);
  const cause = useInspectorLocation().get("cause");
  const [toConfirm, setToConfirm] = useState<Card[] | null>(null);
  const [last, setLast] = useState<{ action: BulkAction; cards: Card[] } | null>(null);
  const output = useRef<HTMLOutputElement>(null);
  // The dialog cannot give the focus back to a button that has gone in the meantime.
  useEffect(() => {
    if (last && !toConfirm && document.activeElement === document.body) output.current?.focus();
  }, [last, toConfirm]);

  async function apply(action: BulkAction, cards: Card[]): Promise<BulkActionOutcome> {
    const outcome = await request(`POST /sessions/{id}/${action}`, {
      params: { id },
      body: { activationIds: cards.map(({ activationId }) => activationId) },
    });
    const changed = new Set(outcome.changed);
    setLast({ action, cards: cards.filter((card) => changed.has(card.id)) });
    return outcome;
  }
  const retry = useMutation({
    mutationFn: ([action, cards]: Parameters<typeof apply>) => apply(action, cards),
  });
  const cancel = useMutation({ mutationFn: (cards: Card[]) => apply("cancel-queued", cards) });

  function offer(
    action: BulkAction,
    Icon: LucideIcon,
    nameFor: (cards: Card[]) => string,
    isMeant: (card: Card) => boolean = () => true,
  ): BulkActionControls {
    if (!canWrite) return {};
    const plan = planBulkAction(action, descendants);
    const cards = plan.taken.filter(isMeant);
    const reasons = plan.left.filter(({ child }) => isMeant(child)).map(({ why }) => why);
    const counted = [...new Set(reasons)].map(
      (why) => `${reasons.filter((one) => one === why).length} ${EXEMPTIONS[why]}`,
    );
    const press = (): void => {
      if (action !== "cancel-queued") return retry.mutate([action, cards]);
      cancel.reset();
      setToConfirm(cards);
    };
    return {
      button: cards.length > 0 && (
        <SteadyButton size="small" disabled={retry.isPending} onClick={press}>
          <Icon />
          {nameFor(cards)}
        </SteadyButton>
      ),
      note: counted.length > 0 && (
        <TopicNote>
          Not {DONE[action]} with the rest: {counted.join(", ")}.
        </TopicNote>
      ),
    };
  }

  const justCancelled = new Set(
    last?.action === "cancel-queued" ? last.cards.map((card) => card.activationId) : [],
  );
  const isJustCancelled = (card: Card): boolean => justCancelled.has(card.activationId);
  // Until the last of them has settled, an undo would miss some.
  const canUndo = descendants.filter(isJustCancelled).every(({ status }) => status === "cancelled");

  return {
    "retry-failed": offer(
      "retry-failed",
      RotateCcw,
      ({ length }) => (cause ? `Retry ${length} with this cause` : "Retry all failed"),
      (card) => !cause || causeIdOf(card) === cause,
    ),
    "retry-cancelled": offer("retry-cancelled", RotateCcw, () => "Retry all cancelled"),
    "cancel-queued": offer("cancel-queued", CircleSlash, () => "Cancel all queued"),
    report: (
      <>
        <div className={last ? "flex min-h-9 items-center gap-2 border-t px-3 py-1" : ""}>
          <output ref={output} tabIndex={-1} className="flex-1 text-xs text-soft">
            {last && `${pluralize(last.cards.length, "child", "children")} ${DONE[last.action]}.`}
          </output>
          {canUndo && offer("retry-cancelled", Undo2, () => "Undo", isJustCancelled).button}
        </div>
        <ErrorMessage error={retry.error} className="px-3 pb-2" />
        {toConfirm && (
          <CancelQueuedDialog
            cards={toConfirm}
            cancel={cancel}
            onClose={() => setToConfirm(null)}
          />
        )}
      </>
    ),
  };
}
