import { useMutation } from "@tanstack/react-query";
import { Download, Square } from "lucide-react";
import type { ReactNode } from "react";
import { FileLink } from "@/components/files/file-link";
import { useShell } from "@/components/shell/shell-context";
import { ButtonAnchor } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { SteadyButton } from "@/components/ui/steady-button";
import { ProgressBar } from "@/components/workflows/progress";
import { fileHref } from "@/lib/client/api/file-urls";
import { request } from "@/lib/client/api/http";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import { formatExactCount } from "@/lib/client/text/format";
import type { RowsRunCard } from "@/lib/domain/workflows";
import { pluralize } from "@/lib/util/text";
import { NextStep } from "./next-step";

/** How a run stands and what can be done about it. The children are more buttons. */
export function RunState({ run, children }: { run: RowsRunCard; children?: ReactNode }): ReactNode {
  const { canWrite } = useShell();
  const id = useLive((state) => state.session.id);
  const { callId, status, calls, error, rows } = run;
  const stop = useMutation({
    mutationFn: () => request("POST /sessions/{id}/rows/{callId}/stop", { params: { id, callId } }),
  });
  return (
    <>
      {calls > 0 && <ProgressBar tally={run} />}
      {calls < rows.total && (
        <p className="text-xs text-muted">
          This leaves out {pluralize(rows.total - calls, "row")} of the sheet’s{" "}
          {formatExactCount(rows.total)}.
        </p>
      )}
      {error && (
        <p
          className={`line-clamp-6 wrap-anywhere ${status === "failed" ? "text-bad" : "text-muted"}`}
        >
          {error}
        </p>
      )}
      <NextStep run={run} />
      <div className="flex flex-wrap items-center gap-1.5 empty:hidden">
        {children}
        {canWrite && status === "running" && (
          <SteadyButton size="small" aria-label="Stop this run" onClick={() => stop.mutate()}>
            <Square />
            Stop
          </SteadyButton>
        )}
        <Output sessionId={id} run={run} />
      </div>
      {rows.output && rows.keptOutput && (
        <p className="text-warn wrap-anywhere">
          Someone changed {rows.keptOutput}, so it was not overwritten.
        </p>
      )}
      <ErrorMessage error={stop.error} />
    </>
  );
}

function Output({ sessionId, run }: { sessionId: string; run: RowsRunCard }): ReactNode {
  const { visit } = useLiveSession();
  const path = run.rows.output;
  if (!path) return null;
  return (
    <p className="ms-auto flex min-w-0 items-center gap-1 text-xs text-muted">
      <span className="shrink-0">{run.status === "running" ? "Earlier output:" : "Output:"}</span>
      {visit ? (
        <bdi className="truncate">{path}</bdi>
      ) : (
        <>
          <FileLink
            file={{ sessionId, path }}
            className="truncate py-1 text-accent underline touch:py-3.5"
          >
            {path}
          </FileLink>
          <ButtonAnchor
            variant="ghost"
            size="small"
            aria-label="Download the output"
            title="Download"
            href={fileHref({ sessionId }, path)}
            download
          >
            <Download />
          </ButtonAnchor>
        </>
      )}
    </p>
  );
}
