import type { Database } from "@/lib/db/connection";
import type { LinkHolder, Reader } from "@/lib/domain/shares";
import { loadFrozenTree } from "@/lib/store/shares";
import { isExternal, type Agent, type Tree } from "@/lib/store/tree";
import { noSuchSession, type TreeCache } from "@/lib/store/tree-cache";
import { required } from "@/lib/util/assert";
import { LinkProjection } from "./link-projection";
import { authorize } from "./policy";
import { TeamProjection, type Projection } from "./projection";

const MAX_CACHED_FROZEN_TREES = 16;

/** The server's default model may change later, which a frozen link must not show. */
const FROZEN_TEAM = new TeamProjection(() => null);

/** The one way to read a session: it finds the tree, asks the policy and picks the projection. */
export class SessionReader {
  /** By link, least recently used first. */
  private readonly frozenTrees = new Map<string, Tree>();

  constructor(
    private readonly database: Database,
    private readonly trees: TreeCache,
    private readonly team: Projection,
  ) {}

  async withSession<Result>(
    reader: Reader,
    action: "read" | "inspect",
    sessionId: string,
    work: (agent: Agent, projection: Projection) => Result | Promise<Result>,
  ): Promise<Result> {
    const read = (agent: Agent | undefined, team: Projection): Result | Promise<Result> => {
      if (!agent || isExternal(agent)) throw noSuchSession();
      const { root, agents } = agent.tree;
      authorize(reader, { action, chat: root.session, agent });
      if (reader.kind !== "link") return work(agent, team);
      const shared = required(agents.get(reader.sessionId), "a link reads only its own subtree");
      return work(agent, new LinkProjection(team, shared, reader));
    };
    if (reader.kind === "link" && reader.frozenAt !== null) {
      return read((await this.frozenTree(reader)).agents.get(sessionId), FROZEN_TEAM);
    }
    return this.trees.withSession(sessionId, (agent) => read(agent, this.team));
  }

  private async frozenTree({ id }: LinkHolder): Promise<Tree> {
    const cache = this.frozenTrees;
    const tree = cache.get(id) ?? (await loadFrozenTree(this.database, id));
    if (!tree) throw noSuchSession();
    cache.delete(id);
    cache.set(id, tree);
    for (const stale of [...cache.keys()].slice(0, -MAX_CACHED_FROZEN_TREES)) cache.delete(stale);
    return tree;
  }
}
