import type { DeferralRecord } from "@/lib/db/schema/groups";
import type { Agent, Tree } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import type { Writer } from "@/lib/store/writer";
import type { Clock } from "@/lib/util/clock";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";
import { isNotFound } from "@/lib/util/problem";
import type { Timers } from "@/lib/util/timers";
import { timeOutGroup } from "./groups";
import { retryOnStorageError } from "./storage-retry";

interface DeferralTimersDeps {
  writer: Writer;
  trees: TreeCache;
  timers: Timers;
  clock: Clock;
  log: Log;
}

/** Follows the stored deferrals, and wakes each parent whose notices have waited their time. */
export class DeferralTimers {
  private readonly closing = new AbortController();

  constructor(private readonly deps: DeferralTimersDeps) {
    deps.writer.on("agent-changed", ({ agent }) => this.follow(agent));
    deps.writer.on("tree-deleted", ({ tree }) => this.followTree(tree));
  }

  /** A deferral lasts only while a child is unfinished, so a start finds every tree that has one. */
  followTree({ root, unsettled }: Tree): void {
    for (const agent of [root, ...unsettled]) this.follow(agent);
  }

  close(): void {
    this.closing.abort();
  }

  private follow({ id, session: { deferral }, tree }: Agent): void {
    const key = `deferral/${id}`;
    if (!deferral || tree.deleted) return this.deps.timers.clear(key);
    const wait = { setAt: deferral.since, dueAt: deferral.dueAt };
    this.deps.timers.set(key, wait, () => this.timeOut(id, deferral));
  }

  /** By id, because the tree leaves the cache while its children wait for a person. */
  private async timeOut(id: string, { fromInput, groupId }: DeferralRecord): Promise<void> {
    const { trees, writer, log } = this.deps;
    const wake = (agent: Agent): Promise<void> =>
      writer.commit((tx) => {
        if (agent.session.deferral?.fromInput === fromInput) timeOutGroup(tx, agent, groupId);
      });
    try {
      await retryOnStorageError(this.deps, this.closing.signal, () => trees.withSession(id, wake));
    } catch (error) {
      const wasDeleted = isNotFound(error);
      if (wasDeleted || this.closing.signal.aborted) return;
      log("deferral.failed", { sessionId: id, ...errorLogFields(error) });
    }
  }
}
