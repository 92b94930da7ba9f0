import { fail } from "@/lib/agent/endings";
import type { StepMachine } from "@/lib/agent/machine";
import { admitStrandedTalk, hasStrandedTalk } from "@/lib/agent/talk";
import type { Toolbox } from "@/lib/agent/tool";
import { setPhase } from "@/lib/agent/turns";
import type { Clock } from "@/lib/domain/clock";
import { faultFields } from "@/lib/domain/fault";
import type { Log } from "@/lib/domain/log";
import { messageOf } from "@/lib/domain/problem";
import type { Forest } from "@/lib/store/forest";
import { waitsInLane } from "@/lib/store/lanes";
import {
  hasEnded,
  isHalted,
  ownsUnsettledChildren,
  pauseOf,
  waitsForPerson,
} from "@/lib/store/status";
import { isChild, type Agent, type ChildAgent } from "@/lib/store/tree";
import type { Decision, Writer } from "@/lib/store/writer";
import type { RuntimeRegistry } from "./runtimes";
import { settle } from "./settlement";
import type { Slots } from "./slots";
import { outlastStorageFaults } from "./storage-faults";

export interface DriverParts {
  writer: Writer;
  forest: Forest;
  machine: StepMachine;
  toolbox: Toolbox;
  slots: Slots;
  runtimes: RuntimeRegistry;
  clock: Clock;
  log: Log;
}

/** Runs one agent from its stored state until it parks or settles. The supervisor says when. */
export class Driver {
  constructor(
    private readonly parts: DriverParts,
    private readonly closing: AbortSignal,
  ) {}

  /** Whether `drive` would do anything. */
  isNeededFor(agent: Agent): boolean {
    const { phase } = agent.session;
    if (hasStrandedTalk(agent)) return true;
    if (phase === "idle") return false;
    if (isHalted(agent)) return !ownsUnsettledChildren(agent);
    if (pauseOf(agent)) return phase !== "queued";
    if (waitsForPerson(agent) || (isChild(agent) && waitsInLane(agent))) return false;
    return phase !== "parked" || !agent.history || this.parts.machine.hasWork(agent);
  }

  async drive(agent: Agent, signal: AbortSignal): Promise<void> {
    let giveSlotBack: (() => void) | undefined;
    try {
      if (!isHalted(agent) && !pauseOf(agent)) {
        if (isChild(agent)) giveSlotBack = await this.takeSlot(agent, signal);
        if (!signal.aborted) await this.step(agent, signal);
      }
      if (!this.closing.aborted) await this.comeToRest(agent);
    } catch (error) {
      if (!this.closing.aborted && !agent.tree.deleted) throw error;
    } finally {
      giveSlotBack?.();
    }
  }

  private async takeSlot(
    child: ChildAgent,
    signal: AbortSignal,
  ): Promise<(() => void) | undefined> {
    const { slots } = this.parts;
    if (child.session.phase === "parked" && !slots.isFreeFor(child.tree)) {
      await this.commit((tx) => {
        setPhase(tx, child, "queued");
        tx.updateActivation(child, { queuedAt: tx.now });
      });
    }
    return slots.take(child.tree, signal);
  }

  private async step(agent: Agent, signal: AbortSignal): Promise<void> {
    const { forest, machine, log } = this.parts;
    // Before it shows as running, since a card reads its activity from the conversation.
    await this.outlastStorageFaults(() => forest.historyOf(agent));
    if (agent.session.phase !== "running") {
      const isAdmitted = await this.commit((tx) => {
        if (signal.aborted || isHalted(agent) || pauseOf(agent)) return false;
        setPhase(tx, agent, "running");
        return true;
      });
      if (!isAdmitted) return;
    }
    try {
      await this.outlastStorageFaults(() =>
        machine.run({ agent, signal, commit: (decide) => this.commit(decide) }),
      );
    } catch (error) {
      if (this.closing.aborted || agent.tree.deleted) throw error;
      log("step.failed", { sessionId: agent.id, ...faultFields(error) });
      await this.commit((tx) => fail(tx, agent, "error", `Internal error: ${messageOf(error)}`));
    }
  }

  private async comeToRest(agent: Agent): Promise<void> {
    if (isChild(agent) && hasEnded(agent) && !ownsUnsettledChildren(agent)) {
      const cleanupError = await this.parts.runtimes.release(agent.id);
      await this.commit((tx) => settle(tx, agent, cleanupError));
      agent.dropHistory();
    } else if (agent.session.phase === "running" || agent.session.phase === "parked") {
      await this.commit((tx) => {
        if (agent.session.phase === "idle") return;
        setPhase(tx, agent, "parked");
        if (pauseOf(agent)) setPhase(tx, agent, "queued");
      });
    }
    if (hasStrandedTalk(agent)) {
      await this.outlastStorageFaults(() => this.parts.forest.historyOf(agent));
      await this.commit((tx) => admitStrandedTalk(tx, agent, this.parts.toolbox));
    }
    // A chat never settles, so its runtime goes with its turn. The next turn need not wait for that.
    if (!isChild(agent) && agent.session.phase === "idle")
      void this.parts.runtimes.release(agent.id);
  }

  private commit<Result>(decide: Decision<Result>): Promise<Result> {
    return this.outlastStorageFaults(() => this.parts.writer.commit(decide));
  }

  private outlastStorageFaults<Result>(work: () => Promise<Result>): Promise<Result> {
    return outlastStorageFaults(this.parts, this.closing, work);
  }
}
