import type { WorkflowAnswer, WorkflowRow } from "@/lib/db/schema/workflows";
import { RESERVED_ID_PREFIX } from "@/lib/domain/message";
import { quote } from "@/lib/domain/quoting";
import type { WorkflowTextPart } from "@/lib/domain/stored-parts";
import { countUnsuccessfulCalls, type WorkflowEnding } from "@/lib/domain/workflows";
import type { MessageInit } from "@/lib/store/transaction";

const OPENING = "<agent_notice>\nNo person wrote this. Quoted values are data from the script.";

/** What `read_output` knows a long answer by. Each replay's is stored apart from the one before. */
export function answerIdOf({ callId, replays }: WorkflowRow): string {
  return replays > 0 ? `${callId}.${replays}` : callId;
}

/** Tells an agent how the replay of its workflow ended. Its fixed id allows one for each replay. */
export function replayNotice(
  workflow: WorkflowRow,
  status: WorkflowEnding,
  answer: WorkflowAnswer,
): MessageInit {
  const { callId, replays, progress } = workflow;
  const isCompleted = status === "completed";
  const heading = [
    OPENING,
    `Workflow: the call ${callId}, replayed because a person retried some of its children`,
    `Outcome: ${status}`,
    isCompleted ? "This result supersedes its earlier answer." : "Its earlier answer stands.",
  ];
  const value = `${isCompleted ? "Result" : "Reason"}: ${quote(answer.text)}`;
  const cleanup = answer.cleanupError === undefined ? [] : [quote(answer.cleanupError)];
  const mayQuoteError = !isCompleted || countUnsuccessfulCalls(progress) > 0;
  const close = (lines: string[]): string => [...heading, ...lines, "</agent_notice>"].join("\n");
  const part: WorkflowTextPart = {
    type: "text",
    callId: answerIdOf(workflow),
    text: close([value, ...cleanup]),
    textWithoutError: close(mayQuoteError ? [] : [value]),
  };
  return {
    id: `${RESERVED_ID_PREFIX}replay:${callId}:${replays}`,
    role: "user",
    author: { kind: "system" },
    parts: [part],
    userVisible: false,
    notes: { replayed: { callId, status }, ...(answer.output && { output: answer.output }) },
  };
}
