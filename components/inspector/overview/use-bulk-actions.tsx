import { useMutation } from "@tanstack/react-query";
import { CircleSlash, RotateCcw } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { request } from "@/lib/client/api/http";
import { causeIdOf } from "@/lib/client/inspector/failure-causes";
import { useInspectorLocation } from "@/lib/client/inspector/location";
import { useLive } from "@/lib/client/live/use-live";
import { type SkipReason, planBulkAction, type BulkAction } from "@/lib/domain/bulk-actions";
import type { Card } from "@/lib/domain/session";
import { pluralize } from "@/lib/util/text";
import { TopicNote } from "./topic";

const BUTTONS = {
  "retry-failed": { icon: RotateCcw, name: "Retry all failed", done: "retried" },
  "retry-cancelled": { icon: RotateCcw, name: "Retry all cancelled", done: "retried" },
  "cancel-queued": { icon: CircleSlash, name: "Cancel all queued", done: "cancelled" },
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
export function useBulkActions(descendants: Card[]): {
  retry: BulkActionControls;
  cancel: BulkActionControls;
  report: ReactNode;
} {
  const { canWrite } = useShell();
  const id = useLive((state) => state.session.id);
  const cause = useInspectorLocation().get("cause");
  const output = useRef<HTMLOutputElement>(null);
  const { mutate, isPending, data, variables, error } = useMutation({
    mutationFn: ({ action, cards }: { action: BulkAction; cards: Card[] }) =>
      request(`POST /sessions/{id}/${action}`, {
        params: { id },
        body: { activationIds: cards.map(({ activationId }) => activationId) },
      }),
    // The button disappears once no child is left to act on, so the focus must move elsewhere.
    onSuccess: () => output.current?.focus(),
  });

  function offer(action: BulkAction, onlyCause: string | null): BulkActionControls {
    if (!canWrite) return {};
    const { icon: Icon, name, done } = BUTTONS[action];
    const plan = planBulkAction(action, descendants);
    const chosen = onlyCause ? plan.taken.filter((card) => causeIdOf(card) === onlyCause) : [];
    const cards = chosen.length > 0 ? chosen : plan.taken;
    const reasons = plan.left.map(({ why }) => why);
    const counted = [...new Set(reasons)].map(
      (why) => `${reasons.filter((one) => one === why).length} ${EXEMPTIONS[why]}`,
    );
    return {
      button: cards.length > 0 && (
        <Button size="small" disabled={isPending} onClick={() => mutate({ action, cards })}>
          <Icon />
          {chosen.length > 0 ? `Retry ${chosen.length} with this cause` : name}
        </Button>
      ),
      note: counted.length > 0 && (
        <TopicNote>
          Not {done} with the rest: {counted.join(", ")}.
        </TopicNote>
      ),
    };
  }

  return {
    retry: offer("retry-failed", cause),
    cancel: offer("cancel-queued", null),
    report: (
      <>
        <output ref={output} tabIndex={-1} className="sr-only">
          {data &&
            `${pluralize(data.changed.length, "child", "children")} ${BUTTONS[variables.action].done}.`}
        </output>
        <ErrorMessage error={error} className="px-3 pb-2" />
      </>
    ),
  };
}
