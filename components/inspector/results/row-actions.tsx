import { useMutation } from "@tanstack/react-query";
import { RotateCcw, X } from "lucide-react";
import type { ReactNode } from "react";
import { TrialsButton } from "@/components/trials";
import { ErrorMessage } from "@/components/ui/callout";
import { SteadyButton } from "@/components/ui/steady-button";
import { request } from "@/lib/client/api/http";
import { useLive } from "@/lib/client/live/use-live";
import type { ChosenRows } from "@/lib/client/rows/use-chosen-rows";
import { MAX_TRIED_AT_ONCE } from "@/lib/domain/trials";
import type { RowsRunCard } from "@/lib/domain/workflows";
import { pluralize } from "@/lib/util/text";

interface Props {
  run: RowsRunCard;
  chosen: ChosenRows;
  onClear: () => void;
}

/** Acts on the chosen rows or, while there are none, on those that failed. */
export function RowActions({ run: { callId, failed }, chosen, onClear }: Props): ReactNode {
  const id = useLive(({ session }) => session.id);
  const retry = useMutation({
    mutationFn: (rows: number[] | undefined) =>
      request("POST /sessions/{id}/rows/{callId}/retry", {
        params: { id, callId },
        body: { rows },
      }),
    onSuccess: onClear,
  });
  const hasChosen = chosen.size > 0;
  const left = retry.data?.left.length ?? 0;
  return (
    <div className="flex flex-wrap items-center justify-end gap-1.5 py-1">
      <ErrorMessage error={retry.error} />
      <output>
        {left > 0 && !hasChosen && `${pluralize(left, "row")} still at work, and so not retried.`}
      </output>
      {(hasChosen || failed > 0) && (
        <SteadyButton
          size="small"
          disabled={retry.isPending}
          onClick={() => retry.mutate(hasChosen ? [...chosen.keys()] : undefined)}
        >
          <RotateCcw />
          Retry {hasChosen ? pluralize(chosen.size, "row") : pluralize(failed, "failed row")}
        </SteadyButton>
      )}
      {hasChosen && (
        <>
          <TryChosen chosen={chosen} />
          <SteadyButton
            variant="ghost"
            size="small"
            aria-label="Choose none"
            title="Choose none"
            onClick={onClear}
          >
            <X />
          </SteadyButton>
        </>
      )}
    </div>
  );
}

function TryChosen({ chosen }: Pick<Props, "chosen">): ReactNode {
  const cards = useLive((state) => state.subtree.cards);
  if (chosen.size > MAX_TRIED_AT_ONCE) return `Trials take up to ${MAX_TRIED_AT_ONCE} rows.`;
  const inOrder = [...chosen].toSorted(([a], [b]) => a - b);
  return <TrialsButton cards={inOrder.flatMap(([, id]) => cards.get(id) ?? [])} />;
}
