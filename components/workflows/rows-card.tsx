import { useMutation } from "@tanstack/react-query";
import { Code, Gauge, Square } from "lucide-react";
import type { ReactNode } from "react";
import { FileLink } from "@/components/files/file-link";
import { useShell } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { Callout, ErrorMessage } from "@/components/ui/callout";
import { Disclosure, VerbatimText } from "@/components/ui/disclosure";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import { request } from "@/lib/client/api/http";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import type { BudgetMeasure, RowsCard as Rows } from "@/lib/domain/rows";
import type { WorkflowCard } from "@/lib/domain/workflows";
import { pluralize } from "@/lib/util/text";
import { ProgressBar } from "./progress";
import { useWorkflowStatus } from "./use-workflow-status";
import { WorkflowChildren } from "./workflow-children";

const MEASURES: Record<BudgetMeasure, string> = {
  calls: "model calls",
  tokens: "tokens",
  usd: "money",
};

/** A run over rows, live. `task` is there if an agent's call shows it. */
export function RowsCard({
  run,
  rows,
  task,
}: {
  run: WorkflowCard;
  rows: Rows;
  task?: string;
}): ReactNode {
  const { canWrite } = useShell();
  const sessionId = useLive((state) => state.session.id);
  const status = useWorkflowStatus(run);
  const params = { id: sessionId, callId: run.callId };
  const stop = useMutation({
    mutationFn: () => request("POST /sessions/{id}/rows/{callId}/stop", { params }),
  });
  const raise = useMutation({
    mutationFn: () =>
      request("POST /sessions/{id}/rows/{callId}/confirm", { params, body: { limit: run.calls } }),
  });
  const isRunning = run.status === "running";

  return (
    <article
      data-testid="rows-card"
      data-status={status}
      aria-label="Run over rows"
      className="my-1 card px-3 py-1.5"
    >
      <div className="flex min-h-7 items-center gap-2">
        <StatusIcon status={status} />
        <span className="shrink-0 font-semibold">Run over rows</span>
        <StatusLabel status={status} />
        <span className="min-w-0 truncate text-xs text-muted">{rows.path}</span>
        {canWrite && isRunning && (
          <Button
            variant="ghost"
            size="small"
            aria-label="Stop this run"
            className="ms-auto -me-1.5"
            onClick={() => stop.mutate()}
          >
            <Square />
            Stop
          </Button>
        )}
      </div>
      <div className="flex flex-col gap-2 py-1.5 empty:hidden">
        {run.calls > 0 && <ProgressBar tally={run} />}
        {run.calls < rows.total && (
          <p className="text-xs text-muted">
            This leaves out {pluralize(rows.total - run.calls, "row")} of the sheet’s{" "}
            {rows.total.toLocaleString("en-US")}.
          </p>
        )}
        {rows.overBudget && (
          <Callout
            tone="warn"
            icon={Gauge}
            action={
              canWrite && (
                <Button size="small" onClick={() => raise.mutate()}>
                  Raise the budget
                </Button>
              )
            }
          >
            At this rate, the chat’s budget of {MEASURES[rows.overBudget.measure]} covers about{" "}
            {pluralize(rows.overBudget.rowsCovered, "more row")}, and the run then pauses.
          </Callout>
        )}
        {run.error && (
          <p
            className={`line-clamp-6 wrap-anywhere ${status === "failed" ? "text-bad" : "text-muted"}`}
          >
            {run.error}
          </p>
        )}
        <ErrorMessage error={stop.error ?? raise.error} />
        <Output sessionId={sessionId} rows={rows} isRunning={isRunning} />
      </div>
      <WorkflowChildren callId={run.callId} />
      {task && (
        <Disclosure icon={<Code />} summary="Task">
          <VerbatimText caption="For each row" text={task} />
        </Disclosure>
      )}
    </article>
  );
}

function Output({
  sessionId,
  rows: { output, keptOutput },
  isRunning,
}: {
  sessionId: string;
  rows: Rows;
  isRunning: boolean;
}): ReactNode {
  const { visit } = useLiveSession();
  if (!output) return null;
  return (
    <p className="wrap-anywhere">
      {isRunning ? "Earlier output" : "Output"}:{" "}
      {visit ? (
        output
      ) : (
        <FileLink file={{ sessionId, path: output }} className="text-accent underline">
          {output}
        </FileLink>
      )}
      {keptOutput && (
        <span className="text-warn"> Someone changed {keptOutput}, so it was not overwritten.</span>
      )}
    </p>
  );
}
