import type { Projection } from "@/lib/access/projection";
import type { MessageRow } from "@/lib/db/schema/trees";
import type { SnapshotEvent } from "@/lib/domain/events";
import { DEFAULT_PAGE_SIZE, MAX_SNAPSHOT_PAGE_BYTES } from "@/lib/domain/limits";
import type { CommitEvent } from "@/lib/store/commit-events";
import { readMessages, type Page } from "@/lib/store/queries";
import type { Store } from "@/lib/store/store";
import type { Agent, Tree } from "@/lib/store/tree";
import { noSuchSession, type TreeCache } from "@/lib/store/tree-cache";
import type { Clock } from "@/lib/util/clock";
import { Channel, type JoinResult } from "./channel";
import { JoinBatcher } from "./join-batcher";
import { snapshotOf } from "./snapshot";

/** Passes commits and streamed text to whoever watches. It never starts or stops work. */
export class LiveHub {
  private readonly channels = new Map<Tree, Map<string, Channel>>();
  private readonly arrivals = new WeakMap<Agent, Map<string, JoinBatcher>>();

  constructor(
    private readonly store: Store,
    private readonly trees: TreeCache,
    private readonly clock: Clock,
  ) {
    store.writer.onCommit((events) => this.noteCommit(events));
  }

  /** A snapshot and then every change, as server-sent events. Cancel the stream to leave. */
  watch(agent: Agent, projection: Projection): Promise<ReadableStream<Uint8Array>> {
    const { key } = projection;
    const ofAgent = this.arrivals.get(agent) ?? new Map<string, JoinBatcher>();
    const admit = (count: number): Promise<JoinResult> =>
      this.withNewest(agent, (newest) => this.channelOf(agent, projection).join(newest, count));
    const arrivals = ofAgent.get(key) ?? new JoinBatcher(this.clock, admit);
    this.arrivals.set(agent, ofAgent.set(key, arrivals));
    return arrivals.join();
  }

  /** What `watch` would begin with, for a page that is drawn on the server. */
  snapshot(agent: Agent, projection: Projection): Promise<SnapshotEvent> {
    return this.withNewest(agent, (newest) =>
      snapshotOf(agent, projection, newest, this.clock.now()),
    );
  }

  /** The agent's draft has changed. */
  noteProgress(agent: Agent): void {
    const channels = this.channels.get(agent.tree);
    if (channels) for (const channel of channels.values()) channel.noteProgress(agent);
  }

  close(): void {
    for (const channels of this.channels.values()) {
      for (const channel of channels.values()) channel.close();
    }
  }

  private noteCommit(events: CommitEvent[]): void {
    for (const event of events) {
      if (event.type === "usage-charged") continue;
      const tree = "tree" in event ? event.tree : event.agent.tree;
      for (const channel of this.channels.get(tree)?.values() ?? []) {
        if (event.type === "tree-deleted") channel.close();
        else channel.noteEvent(event);
      }
    }
  }

  private withNewest<Result>(
    agent: Agent,
    then: (newest: Page<MessageRow>) => Result,
  ): Promise<Result> {
    const { writer, database } = this.store;
    return writer.betweenCommits(async () => {
      if (agent.tree.deleted) throw noSuchSession();
      const { lastSeq } = agent.session;
      return then(
        await readMessages(
          database,
          agent,
          "all",
          lastSeq,
          DEFAULT_PAGE_SIZE,
          MAX_SNAPSHOT_PAGE_BYTES,
        ),
      );
    });
  }

  private channelOf(agent: Agent, projection: Projection): Channel {
    const { tree } = agent;
    const key = `${agent.id} ${projection.key}`;
    const channels = this.channels.get(tree) ?? new Map<string, Channel>();
    const existing = channels.get(key);
    if (existing) return existing;
    // A frozen link's tree is a copy, which the cache must not mistake for the real one.
    const release = this.trees.cached(agent.id) === agent ? this.trees.hold(tree) : undefined;
    const channel = new Channel(agent, projection, this.clock, () => {
      channels.delete(key);
      if (channels.size === 0) this.channels.delete(tree);
      release?.();
    });
    this.channels.set(tree, channels.set(key, channel));
    return channel;
  }
}
