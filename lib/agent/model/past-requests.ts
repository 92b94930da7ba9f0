import type { TimelineEventRow } from "@/lib/db/schema/timeline-events";
import type { MessageRow } from "@/lib/db/schema/trees";
import { lostStepId, type StepHeader } from "@/lib/domain/steps";
import type { ModelMessage } from "@/lib/models/model";
import { toWireOrder } from "@/lib/models/wire-history";
import { summaryRequest } from "../context/summary";
import { contextWindowOf } from "../context/window";

/** A model call of the past, with all that its request was made from besides the rows before `seq`. */
export interface PastCall extends Omit<StepHeader, "number"> {
  seq: number;
  profile: string;
  /** Only for a summary. */
  room?: number;
  keepFrom?: number;
}

/** The model call that produced a row, if any. */
export function pastCallOf({
  seq,
  role,
  step,
  notes,
  createdAt,
}: MessageRow): PastCall | undefined {
  if (!step) return undefined;
  const { profile, room, usage, startedAt } = step;
  const kind = role === "assistant" ? "reply" : "summary";
  const { keepFrom } = notes.compaction ?? {};
  return {
    id: String(seq),
    kind,
    seq,
    profile,
    room,
    keepFrom,
    usage,
    startedAt,
    endedAt: createdAt,
  };
}

/** Oldest first. The attempts that were lost at one place count as one call, by the last of them. */
export function pastCalls(
  ownRows: readonly MessageRow[],
  timelineEvents: TimelineEventRow[],
): PastCall[] {
  const lost = new Map<number, PastCall>();
  for (const { seq, at, what } of timelineEvents) {
    if (!("profile" in what) || what.profile === undefined) continue;
    const { profile, from: startedAt } = what;
    const id = lostStepId(seq);
    lost.set(seq, { id, kind: "lost", seq, profile, usage: null, startedAt, endedAt: at });
  }
  const stored = ownRows.flatMap((row) => pastCallOf(row) ?? []);
  return [...lost.values(), ...stored].toSorted((a, b) => a.seq - b.seq);
}

/** The call's messages, made again by the functions that made them. */
export function rebuildSentMessages(
  history: readonly MessageRow[],
  { seq, room, keepFrom }: PastCall,
): ModelMessage[] {
  const window = contextWindowOf(history.slice(0, seq - 1));
  if (room === undefined || keepFrom === undefined) return toWireOrder(window.tagged);
  return summaryRequest(window, keepFrom, room).messages;
}
