import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { OutputButton } from "@/components/files/output-button";
import { ClosedLine, Disclosure, Verbatim } from "@/components/ui/disclosure";
import { StatusIcon } from "@/components/ui/status";
import { gistOf, indented } from "@/lib/client/json-text";
import { useLive, useLiveSession } from "@/lib/client/use-live";
import type { Notes, ToolCallPart, ToolResultPart } from "@/lib/domain/message";

interface Props {
  call: ToolCallPart;
  answer: ToolResultPart | undefined;
  /** Those of the answer's message. */
  notes?: Notes;
}

export function ToolCall({ call, answer, notes }: Props): ReactNode {
  const isWithheld = useLiveSession().visit?.link.detail === "conversation";
  const summary = (
    <span className="truncate">
      <span className="font-medium text-soft">{call.name}</span> {gistOf(call.arguments)}
    </span>
  );
  if (isWithheld) return <ClosedLine icon={<CallIcon answer={answer} />} summary={summary} />;
  const error = answer?.isError && (
    <p className="ms-6 mb-1 line-clamp-3 text-bad wrap-anywhere">{answer.text}</p>
  );
  return (
    <Disclosure icon={<CallIcon answer={answer} />} summary={summary} whileClosed={error}>
      <Verbatim caption="Arguments" text={indented(call.arguments)} />
      {answer ? (
        <Verbatim caption={answer.isError ? "Error" : "Answer"} text={indented(answer.text)} />
      ) : (
        <p className="text-xs text-muted">No answer yet.</p>
      )}
      {notes?.output && <OutputButton call={call} chars={notes.output.chars} />}
    </Disclosure>
  );
}

function CallIcon({ answer }: Pick<Props, "answer">): ReactNode {
  const isRunning = useLive((state) => !answer && state.session.status === "running");
  if (answer?.isError) return <StatusIcon status="failed" />;
  return isRunning ? <StatusIcon status="running" /> : <Wrench />;
}
