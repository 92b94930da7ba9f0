import { Clock, Wrench } from "lucide-react";
import { type ReactNode, use } from "react";
import { OutputButton } from "@/components/files/output-button";
import { LandedCallContext } from "@/components/steps/landing";
import { LockedDisclosure, Disclosure, VerbatimText } from "@/components/ui/disclosure";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import { summarizeToolArguments, prettyPrintJson } from "@/lib/client/text/json-text";
import type { MessageNotes, ToolCallPart, ToolResultPart } from "@/lib/domain/message";

interface Props {
  call: ToolCallPart;
  answer: ToolResultPart | undefined;
  /** The notes of the message that holds the answer. */
  notes?: MessageNotes;
}

const REMARK_CLASSES = "max-w-1/2 shrink-0 truncate py-0.5 text-xs font-medium text-soft";

const POSTPONED = {
  input: "Postponed to read new input",
  children: "Postponed for its children",
};

export function ToolCall({ call, answer, notes }: Props): ReactNode {
  const isWithheld = useLiveSession().visit?.link.detail === "conversation";
  const isAsking = useLive(({ session }) => session.asks.some(({ callId }) => callId === call.id));
  const isLanding = use(LandedCallContext) === call.id;
  const summary = (
    <>
      <span className="truncate">
        <span className="font-medium text-soft">{call.name}</span>{" "}
        {summarizeToolArguments(call.arguments)}
      </span>
      {isAsking && <StatusLabel status="waiting" className="shrink-0 py-0.5" />}
      {notes?.postponed && <span className={REMARK_CLASSES}>{POSTPONED[notes.postponed]}</span>}
      {notes?.answered && <AnsweredBy call={call} {...notes.answered} />}
    </>
  );
  if (isWithheld)
    return <LockedDisclosure icon={<CallIcon answer={answer} notes={notes} />} summary={summary} />;
  // What a refusal says is meant for the model.
  const hasFailed = answer?.isError && !notes?.postponed;
  const error = hasFailed && notes?.answered?.allow !== false && (
    <p className="ms-6 mb-1 line-clamp-3 text-bad wrap-anywhere">{answer.text}</p>
  );
  const icon = isAsking ? (
    <StatusIcon status="waiting" />
  ) : (
    <CallIcon answer={answer} notes={notes} />
  );
  return (
    <Disclosure icon={icon} summary={summary} whileClosed={error} startsOpen={isLanding}>
      <VerbatimText caption="Arguments" text={prettyPrintJson(call.arguments)} />
      {answer ? (
        <VerbatimText
          caption={hasFailed ? "Error" : "Answer"}
          text={prettyPrintJson(answer.text)}
        />
      ) : (
        <p className="text-xs text-muted">No answer yet.</p>
      )}
      {notes?.output && <OutputButton call={call} chars={notes.output.chars} />}
    </Disclosure>
  );
}

function AnsweredBy({
  call,
  allow,
  by,
}: Pick<Props, "call"> & NonNullable<MessageNotes["answered"]>): ReactNode {
  const [yes, no] = call.name === "ask_user" ? ["Answered", "Declined"] : ["Allowed", "Refused"];
  return (
    <span className={REMARK_CLASSES}>
      {allow ? yes : no} by {by}
    </span>
  );
}

function CallIcon({ answer, notes }: Omit<Props, "call">): ReactNode {
  const isRunning = useLive((state) => !answer && state.session.status === "running");
  if (notes?.postponed) return <Clock />;
  if (answer?.isError) return <StatusIcon status="failed" />;
  return isRunning ? <StatusIcon status="running" /> : <Wrench />;
}
