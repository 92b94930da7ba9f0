import { useMutation } from "@tanstack/react-query";
import { CircleSlash, RotateCcw } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useWorkspace } from "@/components/shell/workspace";
import { Button } from "@/components/ui/button";
import { Refusal } from "@/components/ui/callout";
import { request, sessionPath } from "@/lib/client/http";
import { useInspectorAddress } from "@/lib/client/inspector/address";
import { causeIdOf } from "@/lib/client/inspector/causes";
import { useLive } from "@/lib/client/use-live";
import type { Card } from "@/lib/domain/session";
import { type Exemption, planStroke, type Stroke, type StrokeOutcome } from "@/lib/domain/strokes";
import { countOf } from "@/lib/domain/text";
import { Note } from "./lines";

const LOOKS = {
  "retry-failed": { icon: RotateCcw, name: "Retry all failed", done: "retried" },
  "cancel-queued": { icon: CircleSlash, name: "Cancel all queued", done: "cancelled" },
};

const EXEMPTIONS: Record<Exemption, string> = {
  external: "external",
  workflow: "from a workflow",
  "beneath-stopped": "beneath a stopped child",
  "has-children": "with children already started",
};

interface Offer {
  button?: ReactNode;
  /** Says which children it would leave alone. */
  note?: ReactNode;
}

/** Bulk retry and cancel, with the last outcome. Selecting a failure cause narrows the retry. */
export function useStrokes(descendants: Card[]): {
  retry: Offer;
  cancel: Offer;
  report: ReactNode;
} {
  const { canWrite } = useWorkspace();
  const path = sessionPath(useLive((state) => state.session.id));
  const cause = useInspectorAddress().get("cause");
  const output = useRef<HTMLOutputElement>(null);
  const { mutate, isPending, data, variables, error } = useMutation({
    mutationFn: ({ stroke, cards }: { stroke: Stroke; cards: Card[] }) =>
      request<StrokeOutcome>("POST", `${path}/${stroke}`, {
        activationIds: cards.map(({ activationId }) => activationId),
      }),
    // The button disappears once no child is left to act on, so the focus must move elsewhere.
    onSuccess: () => output.current?.focus(),
  });

  function offer(stroke: Stroke, onlyCause: string | null): Offer {
    if (!canWrite) return {};
    const { icon: Icon, name, done } = LOOKS[stroke];
    const plan = planStroke(stroke, descendants);
    const chosen = onlyCause ? plan.taken.filter((card) => causeIdOf(card) === onlyCause) : [];
    const cards = chosen.length > 0 ? chosen : plan.taken;
    const reasons = plan.left.map(({ why }) => why);
    const counted = [...new Set(reasons)].map(
      (why) => `${reasons.filter((one) => one === why).length} ${EXEMPTIONS[why]}`,
    );
    return {
      button: cards.length > 0 && (
        <Button size="small" disabled={isPending} onClick={() => mutate({ stroke, cards })}>
          <Icon />
          {chosen.length > 0 ? `Retry ${chosen.length} with this cause` : name}
        </Button>
      ),
      note: counted.length > 0 && (
        <Note>
          Not {done} with the rest: {counted.join(", ")}.
        </Note>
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
            `${countOf(data.changed.length, "child", "children")} ${LOOKS[variables.stroke].done}.`}
        </output>
        <Refusal error={error} className="px-3 pb-2" />
      </>
    ),
  };
}
