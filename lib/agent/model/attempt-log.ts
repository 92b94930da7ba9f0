import type { TimelineEvent } from "@/lib/db/schema/timeline-events";
import { errorMessage } from "@/lib/util/problem";
import { firstChars } from "@/lib/util/text";
import type { Step } from "../operation";
import { recordTimelineEvent } from "../timeline-events";
import type { HashedProfile } from "./profile-builder";

const ERROR_CHARS = 500;

/** Stores the waits and lost attempts of one model call as they happen, so that a crash keeps them. */
export class AttemptLog {
  private readonly seq: number;
  private isWaiting = false;

  constructor(
    private readonly step: Step,
    readonly startedAt: number,
    /** With it, the request of a lost attempt can be rebuilt. */
    private readonly hashed?: HashedProfile,
  ) {
    this.seq = step.agent.session.lastSeq + 1;
  }

  recordWaitStart(): void {
    if (!this.isWaiting) this.record({ kind: "held" });
    this.isWaiting = true;
  }

  /** The wait is over, because an attempt begins or the call is given up. */
  recordWaitEnd(): void {
    if (this.isWaiting) this.record({ kind: "released" });
    this.isWaiting = false;
  }

  recordLostAttempt(error: unknown, sentAt: number): void {
    const { aborted } = this.step.signal;
    this.record({
      kind: aborted ? "call-stopped" : "call-failed",
      from: sentAt,
      error: aborted ? null : firstChars(errorMessage(error), ERROR_CHARS),
      profile: this.hashed?.hash,
    });
  }

  /** The call does not wait for this, and does not fail if it is lost. */
  private record(what: TimelineEvent): void {
    const { step, hashed, seq } = this;
    step
      .commit((tx) => {
        recordTimelineEvent(tx, step.agent, what, seq);
        if (hashed) tx.storeProfile(step.agent.tree, hashed.hash, hashed.profile);
      })
      .catch(() => {});
  }
}
