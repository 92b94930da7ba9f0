import type { MessageRow } from "@/lib/db/schema/trees";
import {
  toolCallsOf,
  type ImagePart,
  type MessageNotes,
  type ToolCallPart,
  type ToolResultPart,
} from "@/lib/domain/message";
import { ownsUnsettledChildren } from "@/lib/store/status";
import type { MessageInit, Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import { assert } from "@/lib/util/assert";
import { setAsks } from "./asks";
import { hasBacklog } from "./context/passes";
import { spillLongOutput } from "./tool-calls/long-output";

export interface OpenCalls {
  /** The reply that made them. */
  seq: number;
  calls: ToolCallPart[];
}

export interface ToolAnswer {
  text: string;
  /** What a link shows instead, if the text quotes a child's error. */
  textWithoutError?: string;
  isError?: boolean;
  notes?: MessageNotes;
  images?: ImagePart[];
  /** The working directory from now on. */
  cwd?: string;
}

/** Only the latest reply can have unanswered calls: nothing is appended until they are answered. */
export function unansweredCalls(history: readonly MessageRow[]): OpenCalls | undefined {
  const last = history.findLast(({ role }) => role !== "tool");
  if (!last) return undefined;
  const answered = new Set(history.slice(last.seq).map((row) => toolResultOf(row).callId));
  const calls = toolCallsOf(last.parts).filter((call) => !answered.has(call.id));
  return calls.length > 0 ? { seq: last.seq, calls } : undefined;
}

export function toolResultOf({ parts: [result] }: MessageRow): ToolResultPart {
  assert(result?.type === "tool-result", "a tool's row begins with its result");
  return result;
}

export function isClosingReply({ role, parts }: MessageRow): boolean {
  return role === "assistant" && toolCallsOf(parts).length === 0;
}

/** The last row that is not people's talk, facts or a recipe's check, which call for no answer. */
export function lastExchangeRow({ history }: Agent): MessageRow | undefined {
  return history.findLast(({ notes }) => !notes.talk && !notes.facts && notes.check === undefined);
}

/** The conversation holds something that the model has not answered, and should. */
export function awaitsModel(agent: Agent): boolean {
  if (hasBacklog(agent.history)) return true;
  const last = lastExchangeRow(agent);
  if (!last || last.role === "assistant") return false;
  return !(last.notes.parked && ownsUnsettledChildren(agent));
}

export function appendToolAnswer(
  tx: Transaction,
  agent: Agent,
  call: ToolCallPart,
  answer: ToolAnswer,
): void {
  const { isError = false, textWithoutError, notes, images = [], cwd } = answer;
  const { text, output } = spillLongOutput(tx, agent, call.id, answer.text);
  const check = agent.cachedHistory?.findLast(({ role }) => role === "assistant")?.notes.check;
  const { id, name, isWrapped } = call;
  const result = {
    callId: id,
    name,
    text,
    isError,
    textWithoutError,
    ...(isWrapped && { isWrapped }),
  };
  tx.append(agent, {
    role: "tool",
    agentVisible: check === undefined,
    author: { kind: "system" },
    parts: [{ type: "tool-result", ...result }, ...images],
    notes: { ...notes, ...(output && { output }), ...(check !== undefined && { check }) },
  });
  if (cwd !== undefined && check === undefined) tx.updateSession(agent, { cwd });
  const { begunCalls, asks } = agent.session;
  if (begunCalls.includes(call.id)) {
    tx.updateSession(agent, { begunCalls: begunCalls.filter((begun) => begun !== id) });
  }
  setAsks(
    tx,
    agent,
    asks.filter(({ callId }) => callId !== call.id),
  );
}

/** An instruction from Skein to the model, hidden from people. */
export function guidanceMessage(text: string): MessageInit {
  return {
    role: "user",
    author: { kind: "system" },
    parts: [{ type: "context", text }],
    userVisible: false,
  };
}

/** Nine letters or digits: the one form of id that every endpoint accepts. */
export function newCallId(tx: Transaction): string {
  return tx.newId().slice(-9);
}
