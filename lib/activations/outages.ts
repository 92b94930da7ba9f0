import { agentsWithHolds, holdAgent, releaseHold, tryModelAgain } from "@/lib/agent/holds";
import type { HoldRecord, Outage } from "@/lib/db/schema/trees";
import type { ModelError, Models } from "@/lib/models/model";
import { MAX_BACKOFF_MS, outageAfter } from "@/lib/models/outage";
import type { Prober } from "@/lib/models/prober";
import type { CommitEvent } from "@/lib/store/commit-events";
import { hasModelAnswered, readRootsWithHolds } from "@/lib/store/holds";
import { holdOf, inQueueOrder } from "@/lib/store/status";
import type { Store } from "@/lib/store/store";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent, Tree } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import type { Decision } from "@/lib/store/writer";
import { sleep, type Clock } from "@/lib/util/clock";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";
import { isNotFound } from "@/lib/util/problem";
import type { Timers } from "@/lib/util/timers";
import { retryOnStorageError } from "./storage-retry";

interface OutagesDeps {
  store: Store;
  trees: TreeCache;
  models: Models;
  prober: Prober;
  timers: Timers;
  clock: Clock;
  log: Log;
}

/**
 * Follows the stored holds, as the supervisor follows phases. It probes each model that an agent
 * waits for, and releases the agents once it answers or their connection has changed.
 */
export class Outages {
  /** The agents that wait, each keeping its tree cached. */
  private readonly waiting = new Map<Agent, { hold: HoldRecord; releaseTree(): void }>();
  /** By fingerprint, the hold whose try comes first. */
  private readonly outages = new Map<string, HoldRecord>();
  private readonly probing = new Set<string>();
  private readonly closing = new AbortController();

  /** Make it after the supervisor, which must take over a released agent's tree first. */
  constructor(private readonly deps: OutagesDeps) {
    deps.store.writer.onCommit((events) =>
      this.follow(events.flatMap((one) => this.agentsIn(one))),
    );
    deps.models.onChange(() => void this.inBackground(() => this.followAllTrees()));
  }

  /** What is known of the model with this fingerprint, while it is down and someone waits. */
  of(fingerprint: string): Outage | undefined {
    return this.outages.get(fingerprint);
  }

  recover(tree: Tree): void {
    this.follow(agentsWithHolds(tree));
  }

  close(): void {
    this.closing.abort();
  }

  private agentsIn(event: CommitEvent): Agent[] {
    if (event.type === "pause-changed" || event.type === "tree-deleted") {
      return agentsWithHolds(event.tree);
    }
    if (event.type !== "agent-changed") return [];
    return event.agent.session.hold || this.waiting.has(event.agent) ? [event.agent] : [];
  }

  private follow(agents: Agent[]): void {
    const changed = new Set<string>();
    for (const agent of agents) {
      const before = this.waiting.get(agent);
      const hold = agent.tree.deleted ? undefined : holdOf(agent);
      if (hold === before?.hold) continue;
      if (hold) {
        this.waiting.set(agent, { hold, releaseTree: this.deps.trees.hold(agent.tree) });
        // One more agent in a known outage changes nothing, so the others need not be gone through.
        const first = this.outages.get(hold.fingerprint);
        if (!first || hold.nextTryAt < first.nextTryAt) changed.add(hold.fingerprint);
      } else this.waiting.delete(agent);
      before?.releaseTree();
      if (before) changed.add(before.hold.fingerprint);
    }
    for (const fingerprint of changed) this.schedule(fingerprint);
    const outdated = agents.filter((agent) => this.isOutdated(agent));
    for (const tree of new Set(outdated.map((agent) => agent.tree))) {
      void this.inBackground(() => this.releaseOutdated(tree));
    }
  }

  private schedule(fingerprint: string): void {
    const { timers } = this.deps;
    const key = `outage/${fingerprint}`;
    const holds = this.heldBy(fingerprint).map(({ hold }) => hold);
    const [next] = holds.toSorted((a, b) => a.nextTryAt - b.nextTryAt);
    // One request that was told to wait may be at fault itself, so it holds no other.
    if (next && (next.isConfirmed || holds.length > 1)) this.outages.set(fingerprint, next);
    else this.outages.delete(fingerprint);
    if (!next) return timers.clear(key);
    if (this.probing.has(fingerprint)) return;
    timers.set(key, { setAt: next.triedAt, dueAt: next.nextTryAt }, async () => {
      this.probing.add(fingerprint);
      const hasWorked = await this.inBackground(() => this.probe(next));
      if (!hasWorked) await sleep(this.deps.clock, MAX_BACKOFF_MS, this.closing.signal);
      this.probing.delete(fingerprint);
      this.schedule(fingerprint);
    });
  }

  private async probe({ model, fingerprint, tries }: HoldRecord): Promise<void> {
    const { prober, store } = this.deps;
    const failure = await prober.probe(model, tries);
    if (this.closing.signal.aborted) return;
    if (!failure) {
      return this.commit((tx) => {
        const agents = this.heldBy(fingerprint).map(({ agent }) => agent);
        for (const agent of inQueueOrder(agents)) releaseHold(tx, agent);
      });
    }
    const hasAnswered = await this.persist(() => hasModelAnswered(store.database, model));
    await this.commit((tx) => this.renewHolds(tx, fingerprint, failure, tries + 1, hasAnswered));
  }

  private renewHolds(
    tx: Transaction,
    fingerprint: string,
    failure: ModelError,
    tries: number,
    hasAnswered: boolean,
  ): void {
    const outage = outageAfter(failure, "probe", tries, tx.now);
    for (const { agent, hold } of this.heldBy(fingerprint)) {
      // If the clock has been set back, the start of the wait moves with it.
      const since = hold.since - Math.max(0, hold.triedAt - tx.now);
      holdAgent(tx, agent, { ...hold, ...outage, since }, !hasAnswered);
    }
  }

  private heldBy(fingerprint: string): { agent: Agent; hold: HoldRecord }[] {
    return [...this.waiting.keys()].flatMap((agent) => {
      const hold = holdOf(agent);
      return hold?.fingerprint === fingerprint && !agent.tree.deleted ? { agent, hold } : [];
    });
  }

  /** Its next call would go to another model, or through a connection that has changed. */
  private isOutdated({ session, tree }: Agent): boolean {
    if (!session.hold || tree.deleted) return false;
    const { models } = this.deps;
    const model = session.model ?? models.defaultModel() ?? session.hold.model;
    return models.fingerprintOf(model) !== session.hold.fingerprint;
  }

  private async releaseOutdated(tree: Tree): Promise<void> {
    const releaseTree = this.deps.trees.hold(tree);
    await this.commit((tx) => {
      for (const agent of agentsWithHolds(tree))
        if (this.isOutdated(agent)) tryModelAgain(tx, agent);
    }).finally(releaseTree);
  }

  /** A paused tree need not be cached. */
  private async followAllTrees(): Promise<void> {
    const { store, trees } = this.deps;
    for (const id of await this.persist(() => readRootsWithHolds(store.database))) {
      const follow = (): Promise<void> => trees.withSession(id, ({ tree }) => this.recover(tree));
      await this.persist(follow).catch((error: unknown) => {
        const wasDeleted = isNotFound(error);
        if (!wasDeleted) throw error;
      });
    }
  }

  private commit(decide: Decision<void>): Promise<void> {
    return this.persist(() => this.deps.store.writer.commit(decide));
  }

  private persist<Result>(work: () => Promise<Result>): Promise<Result> {
    return retryOnStorageError(this.deps, this.closing.signal, work);
  }

  /** False if the work failed, which has no caller to be told. */
  private async inBackground(work: () => Promise<void>): Promise<boolean> {
    if (this.closing.signal.aborted) return false;
    try {
      await work();
      return true;
    } catch (error) {
      if (!this.closing.signal.aborted) this.deps.log("outage.failed", errorLogFields(error));
      return false;
    }
  }
}
