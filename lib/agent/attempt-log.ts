import { messageOf } from "@/lib/domain/problem";
import { openingOf } from "@/lib/domain/text";
import type { StoredHappening } from "@/lib/store/schema/moments";
import { noteMoment } from "./moments";
import type { Step } from "./operation";
import type { HashedProfile } from "./profiles";

const ERROR_CHARS = 500;

/** Stores the waits and lost attempts of one model call as they happen, so that a crash keeps them. */
export class AttemptLog {
  private readonly seq: number;
  private isHeld = false;

  constructor(
    private readonly step: Step,
    readonly startedAt: number,
    /** With it, the request of a lost attempt can be rebuilt. */
    private readonly hashed?: HashedProfile,
  ) {
    this.seq = step.agent.session.lastSeq + 1;
  }

  held(): void {
    if (!this.isHeld) this.note({ kind: "held" });
    this.isHeld = true;
  }

  /** The wait is over, because an attempt begins or the call is given up. */
  released(): void {
    if (this.isHeld) this.note({ kind: "released" });
    this.isHeld = false;
  }

  lost(error: unknown, sentAt: number): void {
    const { aborted } = this.step.signal;
    this.note({
      kind: aborted ? "call-stopped" : "call-failed",
      from: sentAt,
      error: aborted ? null : openingOf(messageOf(error), ERROR_CHARS),
      profile: this.hashed?.hash,
    });
  }

  /** The call does not wait for this, and does not fail if it is lost. */
  private note(what: StoredHappening): void {
    const { step, hashed, seq } = this;
    step
      .commit((tx) => {
        noteMoment(tx, step.agent, what, seq);
        if (hashed) tx.storeProfile(step.agent.tree, hashed.hash, hashed.profile);
      })
      .catch(() => {});
  }
}
