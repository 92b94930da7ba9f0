import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useShell } from "@/components/shell/shell-context";
import { ErrorMessage } from "@/components/ui/callout";
import { SteadyButton } from "@/components/ui/steady-button";
import { request } from "@/lib/client/api/http";
import { useLive } from "@/lib/client/live/use-live";
import { describeEstimate } from "@/lib/client/rows/estimate-text";
import { countRowsLeft, hasRest, useRunDetails } from "@/lib/client/rows/use-run";
import type { BudgetMeasure, RowsEstimate } from "@/lib/domain/rows";
import type { RowsRunCard } from "@/lib/domain/workflows";
import { pluralize } from "@/lib/util/text";
import { EditTask } from "./edit-task";

const MEASURES: Record<BudgetMeasure, string> = {
  calls: "model calls",
  tokens: "tokens",
  usd: "money",
};

/** Asks a person to confirm the rest of a run, if it needs that. */
export function NextStep({ run }: { run: RowsRunCard }): ReactNode {
  const { canWrite } = useShell();
  const isChat = useLive(({ session }) => session.parentId === null);
  if (run.status === "running") return run.rows.overBudget && <OverBudget run={run} />;
  return canWrite && isChat && hasRest(run) && <Rest run={run} />;
}

function OverBudget({ run }: { run: RowsRunCard }): ReactNode {
  const { canWrite } = useShell();
  const estimate = useRunDetails(run).data?.estimate;
  const { overBudget, total } = run.rows;
  if (!overBudget) return null;
  return (
    <Offer
      isWarning
      actions={canWrite && <Confirm run={run} limit={run.calls} name="Raise the budget" />}
    >
      <output className="font-medium text-warn">
        At this rate, the chat’s budget of {MEASURES[overBudget.measure]} covers about{" "}
        {pluralize(overBudget.rowsCovered, "more row")}, and the run then pauses.
      </output>
      {estimate && run.calls === total && <Estimate estimate={estimate} />}
    </Offer>
  );
}

function Rest({ run }: { run: RowsRunCard }): ReactNode {
  const { data, error, isFetching } = useRunDetails(run);
  const left = countRowsLeft(run);
  const estimate = data?.estimate;
  const hasOutcome = left > 0 && left < run.rows.total;
  // Nobody should confirm a figure that is out of date.
  const isCurrent = data && !isFetching && (estimate?.rows ?? left) === left;
  if (error) return <ErrorMessage error={error} />;
  if (!isCurrent) return <p className="text-muted">Working out what the rest would take…</p>;
  const name =
    left === 0
      ? "Write the output"
      : `Run ${hasOutcome ? "the other " : ""}${pluralize(left, "row")}`;
  return (
    <Offer
      isWarning={Boolean(estimate && (estimate.exceedsBudget || estimate.exceedsCap))}
      actions={
        <>
          <Confirm run={run} name={name} />
          <EditTask run={run} details={data} />
        </>
      }
    >
      {estimate && <Estimate estimate={estimate} />}
      {!estimate && left > 0 && <p>No row has run to its end, so there is no estimate.</p>}
      {estimate?.exceedsBudget && (
        <p className="font-medium text-warn">
          That is more than this chat’s budget has left. Running them raises the budget.
        </p>
      )}
      {estimate && !estimate.exceedsBudget && !estimate.exceedsCap && (
        <p className="text-muted">That is within this chat’s budget and the caps.</p>
      )}
    </Offer>
  );
}

function Estimate({ estimate }: { estimate: RowsEstimate }): ReactNode {
  return (
    <>
      <p>{describeEstimate(estimate)}</p>
      {estimate.exceedsCap && (
        <p className="font-medium text-warn">
          That is more than the daily cap or the team’s monthly cap has left, so the run would pause
          there. Only an admin can raise a cap.
        </p>
      )}
    </>
  );
}

interface OfferProps {
  isWarning: boolean;
  actions: ReactNode;
  children: ReactNode;
}

function Offer({ isWarning, actions, children }: OfferProps): ReactNode {
  return (
    <div
      className={`flex flex-wrap items-center gap-x-4 gap-y-2 rounded-xl border px-3 py-2 ${isWarning ? "border-warn/25 bg-warn/6" : "bg-raised"}`}
    >
      <div className="flex grow basis-80 flex-col gap-0.5">{children}</div>
      <div className="flex flex-wrap items-center gap-1.5 empty:hidden">{actions}</div>
    </div>
  );
}

function Confirm({
  run: { callId },
  limit,
  name,
}: {
  run: RowsRunCard;
  limit?: number;
  name: string;
}): ReactNode {
  const id = useLive(({ session }) => session.id);
  const confirm = useMutation({
    mutationFn: () =>
      request("POST /sessions/{id}/rows/{callId}/confirm", {
        params: { id, callId },
        body: { limit },
      }),
  });
  return (
    <>
      <SteadyButton variant="primary" disabled={confirm.isPending} onClick={() => confirm.mutate()}>
        {name}
      </SteadyButton>
      <ErrorMessage error={confirm.error} className="order-last basis-full" />
    </>
  );
}
