import type { ReactNode } from "react";
import { Select } from "@/components/ui/select-field";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import { useWorkflowStatus } from "@/components/workflows/use-workflow-status";
import { navigateInspector } from "@/lib/client/inspector/location";
import { ALL_CHILDREN, useRuns, useShownRun } from "@/lib/client/rows/use-run";
import type { RowsRunCard } from "@/lib/domain/workflows";
import { SMALL_CONTROL_CLASSES } from "../controls";
import { Spending } from "../overview/overview";

/** Chooses between a session's runs over rows and the results of all its children. */
export function RunSelect(): ReactNode {
  const runs = useRuns();
  const shown = useShownRun();
  if (runs.length === 0) return null;
  const named = runs.map(({ callId, rows }, at): [string, string] => [
    callId,
    `Run ${at + 1} over ${rows.path ?? "rows"}`,
  ]);
  return (
    <div
      className={`flex shrink-0 flex-wrap items-center gap-x-2 gap-y-1 px-3 pt-2 ${shown ? "bg-panel/60" : ""}`}
    >
      <Select
        aria-label="Results to show"
        options={[...named.toReversed(), [ALL_CHILDREN, "All children"]]}
        value={shown?.callId ?? ALL_CHILDREN}
        onChange={(run) => navigateInspector({ run, status: null, q: null })}
        className={`max-w-56 px-2 font-medium ${SMALL_CONTROL_CLASSES}`}
      />
      {shown && <RunStatus run={shown} />}
    </div>
  );
}

function RunStatus({ run }: { run: RowsRunCard }): ReactNode {
  const status = useWorkflowStatus(run);
  return (
    <>
      <StatusIcon status={status} className="size-3.5" />
      <StatusLabel status={status} className="me-auto" />
      <div title="What the whole chat has used" className="@max-md:hidden">
        <Spending />
      </div>
    </>
  );
}
