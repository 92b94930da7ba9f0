import type { MessageRow } from "@/lib/db/schema/trees";
import { Problem } from "@/lib/util/problem";
import { loadHistory, loadTree } from "./load";
import type { Store } from "./store";
import type { CommittedChanges } from "./transaction";
import { isExternal, type Agent, type Tree } from "./tree";

/** Trees that nobody holds stay cached, most recently used first, up to this many. */
const MAX_IDLE_TREES = 32;

export function noSuchSession(): Problem {
  return new Problem(404, "There is no session with this id.");
}

/** The cached trees. A tree is held while anything works on it, so it is never cached twice. */
export class TreeCache {
  private readonly agents = new Map<string, Agent>();
  private readonly holds = new Map<Tree, number>();
  private readonly idle = new Set<Tree>();

  constructor(
    private readonly store: Store,
    private readonly onDrop: (tree: Tree) => void,
  ) {
    store.writer.onCommit((changes) => this.index(changes));
  }

  /** Runs `work` on a session, with its tree loaded and held. */
  withSession<Result>(
    sessionId: string,
    work: (agent: Agent) => Result | Promise<Result>,
  ): Promise<Result> {
    return this.withAgent(sessionId, (agent) => {
      if (isExternal(agent)) throw noSuchSession();
      return work(agent);
    });
  }

  /** The same, but it also finds an external child, which to everyone else is not a session. */
  async withAgent<Result>(
    sessionId: string,
    work: (agent: Agent) => Result | Promise<Result>,
  ): Promise<Result> {
    const [agent, release] =
      this.find(sessionId) ?? (await this.store.writer.betweenCommits(() => this.load(sessionId)));
    try {
      return await work(agent);
    } finally {
      release();
    }
  }

  /** A session whose tree is not cached has no work under way. */
  cached(sessionId: string): Agent | undefined {
    return this.agents.get(sessionId);
  }

  all(): Tree[] {
    return [...this.holds.keys(), ...this.idle];
  }

  /** Keeps the tree cached until the returned function is called. */
  hold(tree: Tree): () => void {
    this.idle.delete(tree);
    this.holds.set(tree, (this.holds.get(tree) ?? 0) + 1);
    return () => {
      const left = this.holds.get(tree)! - 1;
      if (left > 0) this.holds.set(tree, left);
      else this.markIdle(tree);
    };
  }

  async historyOf(agent: Agent): Promise<MessageRow[]> {
    const load = (): Promise<MessageRow[]> =>
      loadHistory(this.store, agent, (id) => this.cached(id));
    return agent.history ?? this.store.writer.betweenCommits(load);
  }

  private find(sessionId: string): [Agent, () => void] | undefined {
    const agent = this.agents.get(sessionId);
    if (agent?.tree.deleted) throw noSuchSession();
    return agent && [agent, this.hold(agent.tree)];
  }

  private async load(sessionId: string): Promise<[Agent, () => void]> {
    if (!this.agents.has(sessionId)) {
      const tree = await loadTree(this.store, sessionId);
      if (!tree) throw noSuchSession();
      for (const agent of tree.agents.values()) this.agents.set(agent.id, agent);
    }
    return this.find(sessionId)!;
  }

  private index(changes: CommittedChanges): void {
    for (const agent of changes.keys()) {
      this.agents.set(agent.id, agent);
      if (!this.holds.has(agent.tree)) this.markIdle(agent.tree);
    }
  }

  private markIdle(tree: Tree): void {
    this.holds.delete(tree);
    if (tree.deleted) return this.drop(tree);
    this.idle.add(tree);
    if (this.idle.size > MAX_IDLE_TREES) this.drop(this.idle.values().next().value!);
  }

  private drop(tree: Tree): void {
    this.idle.delete(tree);
    for (const id of tree.agents.keys()) this.agents.delete(id);
    this.onDrop(tree);
  }
}
