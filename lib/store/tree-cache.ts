import type { MessageRow } from "@/lib/db/schema/trees";
import { required } from "@/lib/util/assert";
import { Problem } from "@/lib/util/problem";
import { loadHistory, loadTree } from "./load";
import type { Store } from "./store";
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
    store.writer.on("agent-changed", ({ agent }) => this.index(agent));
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
      const left = required(this.holds.get(tree), "a hold is released once") - 1;
      if (left > 0) this.holds.set(tree, left);
      else this.markIdle(tree);
    };
  }

  async historyOf(agent: Agent): Promise<MessageRow[]> {
    const load = (): Promise<MessageRow[]> =>
      loadHistory(this.store, agent, (id) => this.cached(id));
    return agent.cachedHistory ?? this.store.writer.betweenCommits(load);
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
    return required(this.find(sessionId), "a loaded tree holds the session that it was loaded for");
  }

  private index(agent: Agent): void {
    this.agents.set(agent.id, agent);
    if (!this.holds.has(agent.tree)) this.markIdle(agent.tree);
  }

  private markIdle(tree: Tree): void {
    this.holds.delete(tree);
    if (tree.deleted) return this.drop(tree);
    this.idle.add(tree);
    const [oldest] = this.idle;
    if (oldest && this.idle.size > MAX_IDLE_TREES) this.drop(oldest);
  }

  private drop(tree: Tree): void {
    this.idle.delete(tree);
    for (const id of tree.agents.keys()) this.agents.delete(id);
    this.onDrop(tree);
  }
}
