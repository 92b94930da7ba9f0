import type { Projection } from "@/lib/access/projection";
import type { MessageRow } from "@/lib/db/schema/trees";
import { HEARTBEAT_MS, type LiveEvent } from "@/lib/domain/events";
import type { CommitEvent } from "@/lib/store/commit-events";
import type { Page } from "@/lib/store/queries";
import type { Agent } from "@/lib/store/tree";
import type { Clock } from "@/lib/util/clock";
import { snapshotOf } from "./snapshot";
import { UpdateCollector } from "./update-collector";
import { encodeEvent, Viewer } from "./viewer";

/** Changes within this time travel as one event. */
const COALESCE_MS = 25;
/** The tails of cards are glanced at, not read, and there can be hundreds. */
const PROGRESS_MS = 250;

export interface JoinResult {
  streams: ReadableStream<Uint8Array>[];
  snapshotBytes: number;
}

/** Everyone who watches one session through one projection. Each event is serialised once. */
export class Channel {
  private readonly viewers = new Set<Viewer>();
  private readonly updates: UpdateCollector;
  private cancelFlush: (() => void) | undefined;
  private cancelHeartbeat: () => void;
  private progressSentAt = -Infinity;

  constructor(
    private readonly agent: Agent,
    private readonly projection: Projection,
    private readonly clock: Clock,
    private readonly onEmpty: () => void,
  ) {
    this.updates = new UpdateCollector(agent, projection);
    this.cancelHeartbeat = this.scheduleHeartbeat();
  }

  /** `newest` must be as fresh as the cache, or the viewer would miss a message. */
  join(newest: Page<MessageRow>, count: number): JoinResult {
    // What is still unsent is in the snapshot, so only the others get it.
    const others = [...this.viewers];
    const joining = Array.from({ length: count }, () => new Viewer((one) => this.leave(one)));
    for (const viewer of joining) this.viewers.add(viewer);
    this.flush(true, others);
    const bytes = encodeEvent(snapshotOf(this.agent, this.projection, newest, this.clock.now()));
    for (const viewer of joining) viewer.send(bytes);
    return { streams: joining.map(({ stream }) => stream), snapshotBytes: bytes.length };
  }

  noteEvent(event: CommitEvent): void {
    this.updates.noteEvent(event);
    this.scheduleFlush();
  }

  noteProgress(streaming: Agent): void {
    this.updates.noteProgress(streaming);
    this.scheduleFlush();
  }

  close(): void {
    if (this.agent.tree.deleted) this.broadcast({ type: "deleted", sessionId: this.agent.id });
    else this.flush(true);
    for (const viewer of this.viewers) viewer.close();
  }

  private scheduleFlush(): void {
    this.cancelFlush ??= this.clock.after(COALESCE_MS, () => {
      this.cancelFlush = undefined;
      this.flush(this.clock.steadyNow() - this.progressSentAt >= PROGRESS_MS);
      if (this.updates.hasProgress && this.viewers.size > 0) this.scheduleFlush();
    });
  }

  private scheduleHeartbeat(): () => void {
    return this.clock.after(HEARTBEAT_MS, () => {
      this.cancelHeartbeat = this.scheduleHeartbeat();
      this.broadcast({ type: "heartbeat", sessionId: this.agent.id });
    });
  }

  private flush(withProgress: boolean, viewers: Iterable<Viewer> = this.viewers): void {
    if (withProgress) this.progressSentAt = this.clock.steadyNow();
    const update = this.updates.take(withProgress);
    if (update) this.broadcast(update, viewers);
  }

  private broadcast(event: LiveEvent, viewers: Iterable<Viewer> = this.viewers): void {
    const bytes = encodeEvent(event);
    for (const viewer of viewers) viewer.send(bytes);
  }

  private leave(viewer: Viewer): void {
    if (!this.viewers.delete(viewer) || this.viewers.size > 0) return;
    this.cancelFlush?.();
    this.cancelHeartbeat();
    this.onEmpty();
  }
}
