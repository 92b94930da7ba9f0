import type { HoldRecord } from "@/lib/db/schema/trees";
import type { Activity, Hold, Pause } from "@/lib/domain/session";
import { waitsForRetries } from "@/lib/store/climbs";
import { waitsInSequence } from "@/lib/store/sequences";
import { holdOf, pauseOf, waitsForPerson } from "@/lib/store/status";
import type { Agent, ChildAgent, StreamedReply } from "@/lib/store/tree";
import { runningWorkflowsOf } from "@/lib/store/workflows";

const PAUSE_LABELS: Record<Pause["reason"], string> = {
  budget: "Out of budget",
  cap: "Spending cap reached",
  outage: "A model cannot be used",
  stopped: "Resting with its parent",
  error: "Resting with its parent",
};

/** Null from the moment that the reply is stored. */
export function streamedReplyOf({ draft, session }: Agent): StreamedReply | null {
  return draft && draft.seq > session.lastSeq ? draft : null;
}

/** What a child's card says that it is doing. Null once it has ended. */
export function activityOf(child: ChildAgent): Activity | null {
  if (child.activation.settledAt !== null) return null;
  const label = whyNotWorking(child);
  if (label) return { label };
  const lastPart = child.cachedHistory?.at(-1)?.parts.at(-1);
  const betweenCalls = lastPart?.type === "tool-call" ? `Running ${lastPart.name}` : "Working";
  return streamedReplyOf(child)?.activity ?? { label: betweenCalls };
}

export function teamHold(hold: HoldRecord | undefined): Hold | undefined {
  return hold && { cause: hold.cause, since: hold.since, nextTryAt: hold.nextTryAt };
}

/** A cause is an error's text, which no link shows. */
export function linkHold(hold: Hold | undefined): Hold | undefined {
  return hold && { cause: null, since: hold.since, nextTryAt: hold.nextTryAt };
}

export function formatActivity({ label, detail }: Activity): string {
  return detail ? `${label}: ${detail}` : label;
}

function whyNotWorking(child: ChildAgent): string | undefined {
  const { stopReason } = child.activation;
  const { asks, phase } = child.session;
  if (stopReason) return stopReason === "completed" ? "Finishing" : "Stopping";
  const pause = pauseOf(child);
  if (pause) return PAUSE_LABELS[pause.reason];
  if (holdOf(child)) return "Waiting for the model";
  if (waitsForPerson(child)) {
    return asks[0]?.kind === "question" ? "Has a question" : "Needs approval";
  }
  if (waitsForRetries(child)) return "Waiting for the retries beneath it";
  if (waitsInSequence(child)) return "Waiting for the run before it";
  if (phase === "queued") return "Waiting for a free slot";
  if (phase !== "parked") return undefined;
  return `Waiting for its ${runningWorkflowsOf(child).length > 0 ? "workflow" : "children"}`;
}
