import { Bookmark, Code, CornerDownRight, ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { OutputButton } from "@/components/files/output-button";
import { useShell } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { Disclosure, VerbatimText } from "@/components/ui/disclosure";
import { onDemand } from "@/components/ui/on-demand";
import { Panel, usePopup } from "@/components/ui/popups";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import type { TranscriptRowData } from "@/lib/client/chat/transcript-rows";
import { useLive } from "@/lib/client/live/use-live";
import { prettyPrintJson } from "@/lib/client/text/json-text";
import { argumentsOf } from "@/lib/domain/message";
import type { WorkflowCall } from "@/lib/domain/workflow-requests";
import type { WorkflowCard as Workflow } from "@/lib/domain/workflows";
import { pluralize } from "@/lib/util/text";
import { Phases, ProgressBar } from "./progress";
import { useWorkflowStatus } from "./use-workflow-status";
import { WorkflowChildren } from "./workflow-children";

const SaveWorkflowForm = onDemand(async () => (await import("./save-form")).SaveWorkflowForm);

type Props = Pick<Extract<TranscriptRowData, { kind: "call" }>, "call" | "answer" | "notes">;

/** A call of `workflow`, live. A link that withholds arguments leaves it no script and no result. */
export function WorkflowCard({ call, answer, notes }: Props): ReactNode {
  const { canWrite } = useShell();
  const workflow = useLive((state) => state.workflows.get(call.id)!);
  const status = useWorkflowStatus(workflow);
  const { script, args } = (argumentsOf(call) ?? {}) as Partial<WorkflowCall>;

  return (
    <article
      data-testid="workflow-card"
      data-status={status}
      aria-label="Workflow"
      className="my-1 card px-3 py-1.5"
    >
      <div className="flex min-h-7 items-center gap-2">
        <StatusIcon status={status} />
        <span className="font-semibold">Workflow</span>
        <StatusLabel status={status} />
        {workflow.isReplayed && <span className="text-xs text-muted">Replayed</span>}
        {canWrite && script && <Save script={script} args={args} />}
      </div>
      <div className="flex flex-col gap-2 py-1.5 empty:hidden">
        {workflow.calls > 0 && <ProgressBar tally={workflow} />}
        <Phases workflow={workflow} status={status} />
        {workflow.error && (
          <p
            className={`line-clamp-6 whitespace-pre-wrap wrap-anywhere ${status === "failed" ? "text-bad" : "text-muted"}`}
          >
            {workflow.error}
          </p>
        )}
        {workflow.cleanupError && (
          <p className="line-clamp-4 text-xs text-warn wrap-anywhere">{workflow.cleanupError}</p>
        )}
      </div>
      <Log workflow={workflow} />
      <WorkflowChildren callId={call.id} />
      {script && (
        <Disclosure icon={<Code />} summary="Script">
          <VerbatimText caption="Script" text={script} />
          {args && <VerbatimText caption="Arguments" text={JSON.stringify(args, null, 2)} />}
        </Disclosure>
      )}
      {answer?.text && !answer.isError && (
        <Disclosure
          icon={<CornerDownRight />}
          summary={workflow.isReplayed ? "Result before the replay" : "Result"}
        >
          <VerbatimText caption="What the agent was given" text={prettyPrintJson(answer.text)} />
          {notes?.output && <OutputButton call={call} chars={notes.output.chars} />}
        </Disclosure>
      )}
    </article>
  );
}

function Log({ workflow: { log, logged, status } }: { workflow: Workflow }): ReactNode {
  if (log.length === 0) return null;
  const newest = status === "running" && (
    <p className="ms-6 mb-1 truncate font-mono text-xs text-soft">{log.at(-1)}</p>
  );
  const caption = logged > log.length ? `The last ${log.length} lines` : "Oldest first";
  return (
    <Disclosure
      icon={<ScrollText />}
      summary={`Log · ${pluralize(logged, "line")}`}
      whileClosed={newest}
    >
      <VerbatimText caption={caption} text={log.join("\n")} />
    </Disclosure>
  );
}

function Save(call: WorkflowCall): ReactNode {
  const [trigger, panel] = usePopup("dialog");
  return (
    <>
      <Button
        variant="ghost"
        size="small"
        aria-label="Save workflow"
        className="ms-auto -me-1.5"
        {...trigger}
      >
        <Bookmark />
        Save
      </Button>
      {panel && (
        <Panel label="Save workflow" {...panel}>
          <SaveWorkflowForm {...call} />
        </Panel>
      )}
    </>
  );
}
