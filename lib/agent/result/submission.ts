import type { MessageNotes } from "@/lib/domain/message";
import type { ShownFile } from "@/lib/domain/shown-files";
import { ownsUnsettledChildren } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent, ChildAgent } from "@/lib/store/tree";
import type { JsonObject } from "@/lib/util/json";
import { hasBacklog } from "../context/passes";
import { lastExchangeRow } from "../conversation";
import { captureResult } from "../endings";

/** Null asks for a summary. A chat has a schema only from its recipe. */
export function resultSchemaOf({ activation, session }: Agent): JsonObject | null {
  return activation ? activation.schema : (session.setup?.schema ?? null);
}

/** A chat whose recipe has a schema, and that has yet to hand in a result. */
export function owesResult({ session, history }: Agent): boolean {
  return session.setup?.schema !== undefined && !history.some(({ notes }) => notes.submitted);
}

/** Whether the chat's turn has reached a reply, with no child left to hear from. */
export function hasFinishedReplying(chat: Agent): boolean {
  if (chat.session.phase === "idle" || ownsUnsettledChildren(chat)) return false;
  return lastExchangeRow(chat)?.role === "assistant" && !hasBacklog(chat.history);
}

/** Captures a result, unless a recipe's checks come first. Returns the notes of the call's answer. */
export function submitResult(
  tx: Transaction,
  child: ChildAgent,
  seq: number,
  callId: string,
  files: ShownFile[] | undefined,
): MessageNotes {
  const notes = files ? { files } : {};
  if (child.session.setup?.retry) return { ...notes, submitted: true };
  captureResult(tx, child, seq, callId, files);
  return notes;
}
