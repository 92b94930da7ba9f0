import type { MessageRow } from "@/lib/db/schema/trees";
import { formatShortList } from "@/lib/domain/attachments";
import { isNotice, toolCallsOf } from "@/lib/domain/message";
import { quote } from "@/lib/domain/quoting";
import { MAP_ROWS_TOOL } from "@/lib/domain/rows";
import { WORKFLOW_TOOL } from "@/lib/domain/workflows";
import type { MessageInit } from "@/lib/store/transaction";
import { Problem } from "@/lib/util/problem";
import { guidanceMessage } from "../conversation";

const BRANCHED = "A person has branched this chat from another at this point.";
const CHILDREN =
  "Every child and workflow mentioned above stayed with that chat. The results that you see above stand, but no more will arrive, and you cannot message, list, cancel or read those children. Delegate afresh whatever is still needed.";
const FILES =
  "Your workspace is a copy of that chat's, which had gone on from here, so read a file again before you rely on it.";
const SKIPPED =
  "Tell the person that these could not be copied to your workspace, because they have several hard links or are not ordinary files:";

/**
 * How many rows a branch inherits. An edit replaces the message at `seq`. A reply is made again from
 * the input that it answers. Input never follows an unanswered call, so neither leaves one open.
 */
export function branchPoint(history: readonly MessageRow[], seq: number, isEdit: boolean): number {
  const row = history[seq - 1];
  if (!row?.userVisible) throw new Problem(404, "seq: this chat shows no message at this place.");
  if (isEdit) {
    // The facts that came with the message are told afresh with its replacement.
    if (row.author.kind === "person") return seq - (history[seq - 2]?.notes.facts ? 2 : 1);
    throw new Problem(409, "Only a person's message can be edited.");
  }
  const input = row.role === "assistant" && history.slice(0, seq).findLast(asksForAnswer);
  if (input) return input.seq;
  throw new Problem(409, "Only a reply can be regenerated. To edit a message, give its new text.");
}

function asksForAnswer({ role, userVisible, notes }: MessageRow): boolean {
  const isInput = role === "user" && (userVisible || isNotice(notes));
  return isInput && !notes.talk && !notes.compaction;
}

/** Tells a branch's agent, where it matters, that children or files stayed behind or have changed. */
export function branchNote(
  inherited: readonly MessageRow[],
  left: { hasChildren: boolean; hasChangedFiles: boolean; skippedPaths: string[] },
): MessageInit | undefined {
  const hasChildren = left.hasChildren || inherited.some(mentionsChild);
  const skipped = formatShortList(left.skippedPaths.map((path) => quote(path)));
  const facts = [
    hasChildren && CHILDREN,
    left.hasChangedFiles && FILES,
    skipped && `${SKIPPED} ${skipped}.`,
  ].filter(Boolean);
  return facts.length > 0 ? guidanceMessage([BRANCHED, ...facts].join(" ")) : undefined;
}

function mentionsChild({ notes, parts }: MessageRow): boolean {
  const delegates = toolCallsOf(parts).some(({ name }) =>
    ["delegate", WORKFLOW_TOOL, MAP_ROWS_TOOL].includes(name),
  );
  return delegates || isNotice(notes) || notes.rowsRun !== undefined;
}
