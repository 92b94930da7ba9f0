import type { Draft } from "@/lib/domain/events";
import type { ActivationRow, CatalogRow, InputRow, MessageRow, SessionRow } from "./schema/trees";

/** One session's cached rows. Only a Transaction changes them. */
export class Agent {
  /** The latest one. A chat has none. */
  activation: ActivationRow | undefined;
  inbox: InputRow[] = [];
  /** The conversation, inherited rows included, so that row `seq` is at `seq - 1`. */
  history: MessageRow[] | undefined;
  /** While the history is not loaded, the rows that the activation points to. */
  citedRows: MessageRow[] = [];
  readonly children: ChildAgent[] = [];
  readonly unsettledChildren = new Set<ChildAgent>();
  /** The model call in flight: the one thing here that no row holds. */
  draft: Draft | null = null;

  constructor(
    readonly tree: Tree,
    public session: SessionRow,
    /** A chat has neither a parent nor an entry in a catalog. */
    readonly parent?: Agent,
    readonly entry?: CatalogRow,
  ) {}

  get id(): string {
    return this.session.id;
  }

  get depth(): number {
    return this.parent ? this.parent.depth + 1 : 0;
  }

  isWithin(ancestor: Agent): boolean {
    return this === ancestor || (this.parent?.isWithin(ancestor) ?? false);
  }

  setActivation(activation: ActivationRow | undefined): void {
    this.activation = activation;
    if (activation) this.tree.remember(activation);
    const change = activation?.settledAt === null ? "add" : "delete";
    this.tree.unsettled[change](this as Agent as ChildAgent);
    this.parent?.unsettledChildren[change](this as Agent as ChildAgent);
  }

  row(seq: number | null): MessageRow | undefined {
    if (seq === null) return undefined;
    return this.history?.[seq - 1] ?? this.citedRows.find((row) => row.seq === seq);
  }
}

/** An agent that is not a chat. */
export type ChildAgent = Agent & { parent: Agent; entry: CatalogRow; activation: ActivationRow };

export function isChild(agent: Agent): agent is ChildAgent {
  return agent.parent !== undefined;
}

/** The cached rows of a chat and its descendants. It can be dropped and rebuilt at any rest. */
export class Tree {
  readonly root: Agent;
  /** In order of creation. */
  readonly agents = new Map<string, Agent>();
  readonly unsettled = new Set<ChildAgent>();
  readonly activations = new Map<string, ActivationRow>();
  readonly storedProfiles = new Set<string>();
  deleted = false;
  private readonly activationIdsByKey = new Map<string, string>();

  constructor(chat: SessionRow) {
    this.root = new Agent(this, chat);
    this.agents.set(chat.id, this.root);
  }

  add(child: Agent): void {
    if (this.agents.has(child.id)) throw new Error(`Child ${child.id} is in the catalog twice`);
    this.agents.set(child.id, child);
    child.parent?.children.push(child as ChildAgent);
  }

  removeNewest(child: Agent): void {
    this.agents.delete(child.id);
    child.parent?.children.pop();
  }

  remember(activation: ActivationRow): void {
    const { id, parentId, key } = activation;
    this.activations.set(id, activation);
    if (key !== null) this.activationIdsByKey.set(`${parentId}/${key}`, id);
  }

  forget({ id, parentId, key }: ActivationRow): void {
    this.activations.delete(id);
    if (key !== null) this.activationIdsByKey.delete(`${parentId}/${key}`);
  }

  activationByKey(parentId: string, key: string): ActivationRow | undefined {
    return this.activations.get(this.activationIdsByKey.get(`${parentId}/${key}`) ?? "");
  }
}
