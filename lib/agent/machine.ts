import type { Agent } from "@/lib/store/tree";
import type { Operation, Step, StepWork } from "./operation";

/** The one loop, for chats and children alike: each step runs the first operation that applies. */
export class StepMachine {
  constructor(private readonly operations: readonly Operation[]) {}

  hasWork(agent: Agent): boolean {
    return this.next(agent) !== undefined;
  }

  /** Steps until the agent has to wait or is interrupted. True if instead it made way for others. */
  async run(step: Step, mustMakeWay: () => boolean): Promise<boolean> {
    while (!step.signal.aborted) {
      const work = this.next(step.agent);
      if (!work) return false;
      await work(step);
      if (!step.signal.aborted && mustMakeWay()) return true;
    }
    for (const operation of this.operations) {
      const work = operation.runsAfterStop && operation.plan(step.agent);
      if (typeof work === "function") await work(step);
    }
    return false;
  }

  private next(agent: Agent): StepWork | undefined {
    for (const operation of this.operations) {
      const plan = operation.plan(agent);
      if (plan) return plan === "park" ? undefined : plan;
    }
    return undefined;
  }
}
