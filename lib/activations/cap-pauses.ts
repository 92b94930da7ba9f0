import { capPauseFor } from "@/lib/agent/cap-gate";
import type { Caps } from "@/lib/agent/caps";
import { setTreePause } from "@/lib/agent/timeline-events";
import { StorageError } from "@/lib/db/connection";
import type { CapPause } from "@/lib/db/schema/trees";
import type { Store } from "@/lib/store/store";
import type { Tree } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";
import { isNotFound } from "@/lib/util/problem";
import type { Timers } from "@/lib/util/timers";

const TIMER = "caps";
const RETRY_MS = 5_000;

interface CapPausesDeps {
  store: Store;
  trees: TreeCache;
  caps: Caps;
  timers: Timers;
  log: Log;
}

/**
 * Follows the trees that a cap has paused, and lifts or rewords each pause once the caps say
 * something else. It only ever acts from its timer, so at the edge an alarm covers all of it.
 */
export class CapPauses {
  /** By chat. A paused tree need not stay cached. */
  private readonly paused = new Map<string, CapPause>();
  private isUpdating = false;
  private retryAt = 0;

  constructor(private readonly deps: CapPausesDeps) {
    const { writer } = deps.store;
    writer.on("pause-changed", ({ tree }) => this.follow(tree));
    writer.on("tree-deleted", ({ tree }) => this.follow(tree));
    // Others' spending can use up the team's month, which outlasts the day that a pause names.
    writer.on("usage-charged", ({ row }) => deps.caps.reachedBy(row.personId) && this.schedule());
    deps.caps.onChange(() => this.schedule());
  }

  follow({ root, deleted }: Tree): void {
    const capPause = deleted ? null : root.session.capPause;
    if (capPause === (this.paused.get(root.id) ?? null)) return;
    if (capPause) this.paused.set(root.id, capPause);
    else this.paused.delete(root.id);
    this.schedule();
  }

  private schedule(): void {
    const { timers, store } = this.deps;
    if (this.isUpdating) return;
    if (this.paused.size === 0) return timers.clear(TIMER);
    let dueAt = Infinity;
    for (const one of this.paused.values()) {
      dueAt = Math.min(dueAt, this.isOutdated(one) ? this.retryAt : one.pause.liftsAt);
    }
    timers.set(TIMER, { setAt: store.clock.now(), dueAt }, async () => {
      this.isUpdating = true;
      this.retryAt = 0;
      for (const [id, one] of this.paused) if (this.isOutdated(one)) await this.update(id);
      this.isUpdating = false;
      this.schedule();
    });
  }

  private isOutdated({ owner, pause }: CapPause): boolean {
    return capPauseFor(this.deps.caps, owner)?.pause.message !== pause.message;
  }

  private async update(chatId: string): Promise<void> {
    const { trees, store, caps, log } = this.deps;
    try {
      await trees.withSession(chatId, (chat) =>
        store.writer.commit((tx) => {
          const { capPause } = chat.session;
          if (capPause)
            setTreePause(tx, chat.tree, { capPause: capPauseFor(caps, capPause.owner) });
        }),
      );
    } catch (error) {
      const wasDeleted = isNotFound(error);
      if (wasDeleted) return;
      log(error instanceof StorageError ? "storage.failed" : "cap.failed", errorLogFields(error));
      this.retryAt = store.clock.now() + RETRY_MS;
    }
  }
}
