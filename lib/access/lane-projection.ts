import type { Lane, TimedEvent } from "@/lib/domain/timeline";
import { holdOf } from "@/lib/store/status";
import type { StoredLane } from "@/lib/store/timeline";
import { isExternal } from "@/lib/store/tree";
import { linkHold, teamHold } from "./activity";

/** The fields of a timeline's lane that the team sees. */
export function teamLane({ agent, activations, steps, answers, moments }: StoredLane): Lane {
  const { draft, session } = agent;
  return {
    id: agent.id,
    isOpaque: isExternal(agent),
    runs: activations.map(
      ({ id, number, delivery, openedBy, createdAt, startedAt, settledAt, stopReason }) => ({
        id,
        number,
        delivery,
        openedBy: openedBy ?? undefined,
        createdAt,
        // A link may have been frozen before this was stored.
        startedAt: startedAt ?? null,
        settledAt,
        stopReason: settledAt === null ? null : stopReason,
      }),
    ),
    steps,
    answers,
    moments,
    callingSince: draft && draft.seq > session.lastSeq ? (draft.startedAt ?? null) : null,
    hold: teamHold(holdOf(agent)),
  };
}

/**
 * A link sees times, tool names and token counts, but no cost or error. Of a child whose transcript
 * is hidden (`isClosed`), it sees only runs and waits.
 */
export function linkLane(lane: Lane, isClosed: boolean): Lane {
  const { id, isOpaque, runs, answers, callingSince } = lane;
  const moments = lane.moments.flatMap((event) => linkEvent(event, isClosed));
  const hold = linkHold(lane.hold);
  if (isClosed) {
    return { id, isOpaque: true, runs, steps: [], answers: [], moments, callingSince: null, hold };
  }
  const steps = lane.steps.map((step) => {
    const { seq, startedAt, at, isSummary, inputTokens, outputTokens, calls, read } = step;
    return { seq, startedAt, at, isSummary, inputTokens, outputTokens, cost: null, calls, read };
  });
  return { id, isOpaque, runs, steps, answers, moments, callingSince, hold };
}

function linkEvent(event: TimedEvent, isClosed: boolean): TimedEvent | [] {
  const { seq, at } = event;
  switch (event.kind) {
    case "call-failed":
    case "call-stopped":
      if (isClosed) return [];
      return { kind: event.kind, seq, at, from: event.from, error: null, hasRequest: false };
    case "held":
    case "released":
    case "deferred":
    case "deferral-ended":
      return isClosed ? [] : { kind: event.kind, seq, at };
    case "outage":
      return { kind: event.kind, seq, at, cause: null };
    case "asked":
    case "answered":
      return { kind: event.kind, seq, at, callId: event.callId };
    case "crash":
      return { kind: event.kind, seq, at, from: event.from };
    default:
      return { kind: event.kind, seq, at };
  }
}
