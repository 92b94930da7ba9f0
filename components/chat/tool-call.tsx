import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { Disclosure, Verbatim } from "@/components/ui/disclosure";
import { StatusIcon } from "@/components/ui/status";
import { gistOf, indented } from "@/lib/client/json-text";
import { useLive } from "@/lib/client/use-live";
import type { ToolCallPart, ToolResultPart } from "@/lib/domain/message";

interface Props {
  call: ToolCallPart;
  answer: ToolResultPart | undefined;
}

export function ToolCall({ call, answer }: Props): ReactNode {
  const summary = (
    <span className="truncate">
      <span className="font-medium text-soft">{call.name}</span> {gistOf(call.arguments)}
    </span>
  );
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
    </Disclosure>
  );
}

function CallIcon({ answer }: Pick<Props, "answer">): ReactNode {
  const isRunning = useLive((state) => !answer && state.session.status === "running");
  if (answer?.isError) return <StatusIcon status="failed" />;
  return isRunning ? <StatusIcon status="running" /> : <Wrench />;
}
