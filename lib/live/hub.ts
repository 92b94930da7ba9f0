import type { Projection } from "@/lib/access/projection";
import type { Clock } from "@/lib/domain/clock";
import { DEFAULT_PAGE_SIZE } from "@/lib/domain/limits";
import { noSuchSession, type Forest } from "@/lib/store/forest";
import { readMessages } from "@/lib/store/queries";
import type { Store } from "@/lib/store/store";
import type { Changes } from "@/lib/store/transaction";
import type { Agent, Tree } from "@/lib/store/tree";
import { Channel } from "./channel";

/** Passes commits and streamed text to whoever watches. It never starts or stops work. */
export class Hub {
  private readonly channels = new Map<Tree, Map<Agent, Channel>>();

  constructor(
    private readonly store: Store,
    private readonly forest: Forest,
    private readonly projection: Projection,
    private readonly clock: Clock,
  ) {
    store.writer.onCommit((changes) => this.noteCommit(changes));
  }

  /** A snapshot and then every change, as server-sent events. Cancel the stream to leave. */
  watch(agent: Agent): Promise<ReadableStream<Uint8Array>> {
    const { writer, database } = this.store;
    return writer.betweenCommits(async () => {
      if (agent.tree.deleted) throw noSuchSession();
      const { lastSeq } = agent.session;
      const newest = await readMessages(database, agent, "all", lastSeq, DEFAULT_PAGE_SIZE);
      return this.channelOf(agent).join(newest);
    });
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

  private noteCommit(changes: Changes): void {
    for (const [agent, appended] of changes) {
      for (const channel of this.channels.get(agent.tree)?.values() ?? []) {
        if (agent.tree.deleted) channel.close();
        else channel.noteCommit(agent, appended);
      }
    }
  }

  private channelOf(agent: Agent): Channel {
    const { tree } = agent;
    const channels = this.channels.get(tree) ?? new Map<Agent, Channel>();
    const existing = channels.get(agent);
    if (existing) return existing;
    const release = this.forest.hold(tree);
    const channel = new Channel(agent, this.projection, this.clock, () => {
      channels.delete(agent);
      if (channels.size === 0) this.channels.delete(tree);
      release();
    });
    this.channels.set(tree, channels.set(agent, channel));
    return channel;
  }
}
