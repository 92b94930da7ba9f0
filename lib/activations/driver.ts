import { appendStrandedTalk, hasStrandedTalk } from "@/lib/agent/chat/talk";
import { awaitsModel } from "@/lib/agent/conversation";
import { failAgent } from "@/lib/agent/endings";
import type { StepMachine } from "@/lib/agent/machine";
import type { Step } from "@/lib/agent/operation";
import type { Toolbox } from "@/lib/agent/tool-calls/tool";
import { setPhase } from "@/lib/agent/turns";
import { waitsForRetries } from "@/lib/store/climbs";
import { waitsInSequence } from "@/lib/store/sequences";
import {
  hasEnded,
  isHalted,
  isPausedOrHeld,
  ownsUnsettledChildren,
  pauseOf,
  waitsForPerson,
} from "@/lib/store/status";
import { isChild, type Agent, type ChildAgent, type TrialAgent } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import type { Decision, Writer } from "@/lib/store/writer";
import type { Clock } from "@/lib/util/clock";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";
import { errorMessage } from "@/lib/util/problem";
import type { RuntimeRegistry } from "./runtime-registry";
import { settle } from "./settlement";
import type { Slot, Slots } from "./slots";
import { retryOnStorageError } from "./storage-retry";
import { adoptedBy } from "./trials/endings";

export interface DriverDeps {
  writer: Writer;
  trees: TreeCache;
  machine: StepMachine;
  toolbox: Toolbox;
  slots: Slots;
  runtimes: RuntimeRegistry;
  /** Makes the file changes of a trial that has been adopted, unless they are made already. */
  applyChanges?: (trial: TrialAgent) => Promise<void>;
  clock: Clock;
  log: Log;
}

/** Runs one agent from its stored state until it parks or settles. The supervisor says when. */
export class Driver {
  constructor(
    private readonly deps: DriverDeps,
    private readonly closing: AbortSignal,
  ) {}

  /** Whether `drive` would do anything. */
  isNeededFor(agent: Agent): boolean {
    const { phase, spareCalls, asks } = agent.session;
    if (hasStrandedTalk(agent)) return true;
    if (phase === "idle") return false;
    if (isHalted(agent)) return !ownsUnsettledChildren(agent);
    if (isPausedOrHeld(agent)) return phase !== "queued";
    if (waitsForPerson(agent)) return false;
    if (isChild(agent) && (waitsInSequence(agent) || waitsForRetries(agent))) return false;
    // Parking again gives up spare calls that came while the chat could not use them.
    if (spareCalls !== null && asks.length === 0) return true;
    return phase !== "parked" || !agent.cachedHistory || this.hasWork(agent);
  }

  async drive(agent: Agent, signal: AbortSignal): Promise<void> {
    let slot: Slot | undefined;
    try {
      if (!isHalted(agent) && !isPausedOrHeld(agent)) {
        if (isChild(agent)) slot = await this.takeSlot(agent, signal);
        if (!signal.aborted)
          await this.step(agent, signal, slot).catch((error: unknown) => this.fail(agent, error));
      }
      if (!this.closing.aborted) await this.settleOrPark(agent);
      // Only running children are weighed, so one that is paused, held or crowded out keeps nothing.
      if (isChild(agent) && agent.session.phase === "queued") agent.dropHistory();
    } catch (error) {
      if (!this.closing.aborted && !agent.tree.deleted) throw error;
    } finally {
      slot?.release();
    }
  }

  private hasWork(agent: Agent): boolean {
    try {
      return this.deps.machine.hasWork(agent);
    } catch {
      // The next step meets the same error, and fails the agent with it.
      return true;
    }
  }

  private async takeSlot(child: ChildAgent, signal: AbortSignal): Promise<Slot | undefined> {
    const { slots } = this.deps;
    if (child.session.phase === "parked" && !slots.isFreeFor(child.tree)) await this.queue(child);
    return slots.acquire(child, signal);
  }

  private queue(child: ChildAgent): Promise<void> {
    return this.commit((tx) => {
      setPhase(tx, child, "queued");
      tx.updateActivation(child, { queuedAt: tx.now });
    });
  }

  private async step(agent: Agent, signal: AbortSignal, slot: Slot | undefined): Promise<void> {
    const { trees, machine } = this.deps;
    // Before it shows as running, since a card reads its activity from the conversation.
    await this.retryOnStorageError(() => trees.historyOf(agent));
    slot?.weigh();
    if (agent.session.phase !== "running") {
      const isAdmitted = await this.commit((tx) => {
        if (signal.aborted || isHalted(agent) || pauseOf(agent)) return false;
        setPhase(tx, agent, "running");
        return true;
      });
      if (!isAdmitted) return;
    }
    const step: Step = { agent, signal, commit: (decide) => this.commit(decide) };
    const mustMakeWay = (): boolean => {
      slot?.weigh();
      return slot?.isCrowded() === true && awaitsModel(agent) && !isHalted(agent);
    };
    const madeWay = await this.retryOnStorageError(() => machine.run(step, mustMakeWay));
    if (madeWay && isChild(agent)) await this.queue(agent);
  }

  /** For a bug or a permanent storage error, which another try would only meet again. */
  private async fail(agent: Agent, error: unknown): Promise<void> {
    if (this.closing.aborted || agent.tree.deleted) throw error;
    this.deps.log("step.failed", { sessionId: agent.id, ...errorLogFields(error) });
    const message = `Internal error: ${errorMessage(error)}`;
    await this.commit((tx) => failAgent(tx, agent, "error", message));
  }

  private async settleOrPark(agent: Agent): Promise<void> {
    if (isChild(agent) && hasEnded(agent) && !ownsUnsettledChildren(agent)) {
      const cleanupError =
        (await this.deps.runtimes.release(agent.id)) ?? (await this.applyChanges(agent));
      await this.commit((tx) => settle(tx, agent, cleanupError));
      agent.dropHistory();
    } else if (agent.session.phase === "running" || agent.session.phase === "parked") {
      await this.commit((tx) => {
        if (agent.session.phase === "idle") return;
        setPhase(tx, agent, agent.session.hold ? "queued" : "parked");
        if (pauseOf(agent)) setPhase(tx, agent, "queued");
      });
    }
    if (hasStrandedTalk(agent)) {
      await this.retryOnStorageError(() => this.deps.trees.historyOf(agent));
      await this.commit((tx) => appendStrandedTalk(tx, agent, this.deps.toolbox));
    }
    // A chat never settles, so its runtime goes with its turn. The next turn need not wait for that.
    if (!isChild(agent) && agent.session.phase === "idle")
      void this.deps.runtimes.release(agent.id);
  }

  /** Before the notice, so that whoever reads it finds the files. Returns what went wrong. */
  private async applyChanges(child: ChildAgent): Promise<string | null> {
    const trial = adoptedBy(child);
    try {
      if (trial) await this.retryOnStorageError(async () => this.deps.applyChanges?.(trial));
      return null;
    } catch (error) {
      if (this.closing.aborted) throw error;
      return errorMessage(error);
    }
  }

  private commit<Result>(decide: Decision<Result>): Promise<Result> {
    return this.retryOnStorageError(() => this.deps.writer.commit(decide));
  }

  private retryOnStorageError<Result>(work: () => Promise<Result>): Promise<Result> {
    return retryOnStorageError(this.deps, this.closing, work);
  }
}
