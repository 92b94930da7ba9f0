import { Code, Table2 } from "lucide-react";
import type { ReactNode } from "react";
import { withQueryClient } from "@/components/shell/query-provider";
import { Button } from "@/components/ui/button";
import { Disclosure, VerbatimText } from "@/components/ui/disclosure";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import { useWorkflowStatus } from "@/components/workflows/use-workflow-status";
import { WorkflowChildren } from "@/components/workflows/workflow-children";
import { navigateInspector } from "@/lib/client/inspector/location";
import type { RowsRunCard } from "@/lib/domain/workflows";
import { RunState } from "./run-state";

interface Props {
  run: RowsRunCard;
  /** It is there if an agent's call shows it. */
  task?: string;
}

/** A run over rows in its chat, live. */
export const RunCard = withQueryClient(function RunCard({ run, task }: Props): ReactNode {
  const status = useWorkflowStatus(run);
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
        <span className="min-w-0 truncate text-xs text-muted">{run.rows.path}</span>
      </div>
      <div className="flex flex-col gap-2 py-1.5">
        <RunState run={run}>
          <Button
            size="small"
            onClick={() => navigateInspector({ inspect: "results", run: run.callId, status: null })}
          >
            <Table2 />
            Open results
          </Button>
        </RunState>
      </div>
      <WorkflowChildren callId={run.callId} />
      {task && (
        <Disclosure icon={<Code />} summary="Task">
          <VerbatimText caption="For each row" text={task} />
        </Disclosure>
      )}
    </article>
  );
});
