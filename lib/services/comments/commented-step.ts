import type { Database } from "@/lib/db/connection";
import type { ThreadRow } from "@/lib/db/schema/threads";
import type { MessageRow } from "@/lib/db/schema/trees";
import type { ThreadSubject } from "@/lib/domain/comments";
import { isNotice, toolCallsOf, type ToolCallPart } from "@/lib/domain/message";
import { MAP_ROWS_TOOL } from "@/lib/domain/rows";
import type { ShareDetail } from "@/lib/domain/shares";
import { EXTERNAL_RESULT, type StepAddress } from "@/lib/domain/step-address";
import { WORKFLOW_TOOL } from "@/lib/domain/workflows";
import { readMessages } from "@/lib/store/queries";
import { reportOf } from "@/lib/store/report";
import { isExternal, type Agent, type ExternalChild } from "@/lib/store/tree";
import { Problem } from "@/lib/util/problem";
import { asTitle } from "@/lib/util/text";

const QUOTE_CHARS = 200;

type CommentedStep = Pick<ThreadRow, "subject" | "shownAt">;

/** What a thread keeps of its step. It refuses an address at which the transcript draws none. */
export async function readCommentedStep(
  db: Database,
  agent: Agent,
  { seq, callId }: StepAddress,
): Promise<CommentedStep> {
  if (isExternal(agent)) return externalResult(agent, { seq, callId });
  const [row] = (await readMessages(db, agent, "all", seq, 1)).rows;
  if (row?.seq !== seq || row.notes.compaction) {
    throw new Problem(404, "This session shows no message with this seq.");
  }
  if (row.role === "tool") {
    throw new Problem(400, "This is a tool's answer. Comment on its call, by seq and callId.");
  }
  if (callId === undefined) return isNotice(row.notes) ? notice(row) : message(row);
  const call = toolCallsOf(row.parts).find(({ id }) => id === callId);
  if (!call) throw new Problem(404, "This message makes no call with this callId.");
  return toolCall(agent, call);
}

function externalResult(child: ExternalChild, { seq, callId }: StepAddress): CommentedStep {
  const { result } = reportOf(child);
  if (seq !== EXTERNAL_RESULT.seq || callId !== undefined || result === null) {
    throw new Problem(404, "An external child has only its result, once it has one, at seq 0.");
  }
  return quoting("result", JSON.stringify(result), "conversation");
}

function message({ role, parts }: MessageRow): CommentedStep {
  const text = parts.flatMap((part) => (part.type === "text" ? part.text : [])).join(" ");
  if (text.trim()) return quoting("message", text, "conversation");
  if (role === "user") return quoting("message", "Attachments", "full");
  throw new Problem(400, "This reply has no text. Name one of its calls with callId.");
}

/** No link shows why a child failed, and the notice of a workflow or of rows may say why. */
function notice({ notes: { ending, rowsEnded } }: MessageRow): CommentedStep {
  const shownAt = ending?.stopReason === "completed" ? "full" : null;
  const label = ending?.label ?? (rowsEnded ? "a run over rows" : "a workflow's replay");
  return quoting("notice", label, shownAt);
}

function toolCall({ tree }: Agent, call: ToolCallPart): CommentedStep {
  const isResult = [...tree.activations.values()].some((run) => run.resultCallId === call.id);
  if (isResult) return quoting("result", call.arguments, "conversation");
  // The cards of these tell the team why their children failed, which no link shows.
  const shownAt = [WORKFLOW_TOOL, MAP_ROWS_TOOL].includes(call.name) ? null : "full";
  const quote = asTitle(call.arguments.trim() || "{}", QUOTE_CHARS);
  return { subject: { kind: "call", tool: asTitle(call.name, QUOTE_CHARS), quote }, shownAt };
}

function quoting(
  kind: ThreadSubject["kind"],
  text: string,
  shownAt: ShareDetail | null,
): CommentedStep {
  return { subject: { kind, quote: asTitle(text, QUOTE_CHARS) }, shownAt };
}
