import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { Sheet } from "@/components/ui/popups/sheet";
import type { AnchorProps } from "@/components/ui/popups/use-popup";
import { newestAdoptable } from "@/lib/client/trials/differences";
import { useComparisons } from "@/lib/client/trials/use-trials";
import type { Trial } from "@/lib/domain/trials";
import { ComparisonTable } from "./comparison-table";
import { ConfirmAdoption } from "./confirmations";
import { TrialForm } from "./trial-form";

interface Props extends AnchorProps {
  /** Children whose cards the page has. */
  childIds: string[];
}

/** Starts trials of some children, and shows each child beside its trials. */
export function TrialsDialog({ childIds, ...popup }: Props): ReactNode {
  const { canWrite } = useShell();
  const { data, error, refetch } = useComparisons(childIds);
  const [wantsAnother, setWantsAnother] = useState(false);
  const [adopting, setAdopting] = useState<Trial[] | null>(null);
  const [refusals, setRefusals] = useState(0);
  const comparisons = data?.comparisons ?? [];
  const hasTrials = comparisons.some(({ trials }) => trials.length > 0);
  const showsForm = canWrite && data !== undefined && (wantsAnother || !hasTrials);
  const newest = newestAdoptable(comparisons);
  const subject = childIds.length > 1 ? `${childIds.length} children` : comparisons[0]?.label;

  const header = (
    <>
      <h2 className="flex min-w-0 flex-1 gap-2 font-semibold whitespace-nowrap">
        {hasTrials && !showsForm ? "Trials" : "Try again"}
        <bdi className="truncate font-normal text-muted">{subject}</bdi>
      </h2>
      {canWrite && hasTrials && !showsForm && (
        <Button size="small" variant="ghost" onClick={() => setWantsAnother(true)}>
          <Plus />
          New trial
        </Button>
      )}
    </>
  );

  return (
    <Sheet label="Trials" header={header} isWide={hasTrials && !showsForm} {...popup}>
      <ErrorMessage error={error} className="px-4 pt-4" />
      {showsForm ? (
        <TrialForm
          comparisons={comparisons}
          onCancel={hasTrials ? () => setWantsAnother(false) : popup.onClose}
          onStarted={() => refetch().then(() => setWantsAnother(false))}
        />
      ) : (
        <>
          <div className="flex min-h-0 flex-1 flex-col gap-6 overflow-y-auto p-3 sm:p-4">
            {comparisons.map((comparison) => (
              <ComparisonTable
                key={comparison.original.id}
                comparison={comparison}
                showsLabel={comparisons.length > 1}
                refusals={refusals}
                onAdopt={(trial) => setAdopting([trial])}
              />
            ))}
          </div>
          {canWrite && newest.length > 1 && (
            <div className="flex shrink-0 justify-end border-t px-4 py-3">
              <Button variant="primary" onClick={() => setAdopting(newest)}>
                Adopt the newest trial of {newest.length} children
              </Button>
            </div>
          )}
        </>
      )}
      {adopting && (
        <ConfirmAdoption
          trials={adopting}
          onRefused={() => setRefusals(refusals + 1)}
          onClose={() => setAdopting(null)}
        />
      )}
    </Sheet>
  );
}
