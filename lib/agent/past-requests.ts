import { lostStepId, type StepHead } from "@/lib/domain/steps";
import { inWireOrder } from "@/lib/models/history";
import type { ModelMessage } from "@/lib/models/model";
import type { MomentRow } from "@/lib/store/schema/moments";
import type { MessageRow } from "@/lib/store/schema/trees";
import { remedyFor } from "./context/remedy";
import { summaryRequest } from "./context/summary";
import { windowOf } from "./context/window";

/** A model call of the past, with all that its request was made from besides the rows before `seq`. */
export interface PastCall extends Omit<StepHead, "number"> {
  seq: number;
  profile: string;
  room?: number;
}

/** The model call that produced a row, if any. */
export function callBehind({ seq, role, step, createdAt }: MessageRow): PastCall | undefined {
  if (!step) return undefined;
  const { profile, room, usage, startedAt } = step;
  const kind = role === "assistant" ? "reply" : "summary";
  return { id: String(seq), kind, seq, profile, room, usage, startedAt, endedAt: createdAt };
}

/** Oldest first. The attempts that were lost at one place count as one call, by the last of them. */
export function pastCalls(ownRows: readonly MessageRow[], moments: MomentRow[]): PastCall[] {
  const lost = new Map<number, PastCall>();
  for (const { seq, at, what } of moments) {
    if (!("profile" in what) || what.profile === undefined) continue;
    const { profile, from: startedAt } = what;
    const id = lostStepId(seq);
    lost.set(seq, { id, kind: "lost", seq, profile, usage: null, startedAt, endedAt: at });
  }
  const stored = ownRows.flatMap((row) => callBehind(row) ?? []);
  return [...lost.values(), ...stored].toSorted((a, b) => a.seq - b.seq);
}

/** The call's messages, made again by the functions that made them. */
export function messagesSent(
  history: readonly MessageRow[],
  { seq, room }: PastCall,
): ModelMessage[] {
  const before = history.slice(0, seq - 1);
  const window = windowOf(before);
  if (room === undefined) return inWireOrder(window.signed);
  const remedy = remedyFor(before, window, room);
  if (remedy?.kind !== "summarise") throw new Error(`The rows before ${seq} call for no summary`);
  return summaryRequest(window, remedy.rows, room).messages;
}
