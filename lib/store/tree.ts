import type { ThreadRow } from "@/lib/db/schema/threads";
import type {
  ActivationRow,
  ChildEntry,
  ExternalState,
  InputRow,
  MessageRow,
  SessionRow,
} from "@/lib/db/schema/trees";
import type { TrialRecord } from "@/lib/db/schema/trials";
import type { WorkflowRow } from "@/lib/db/schema/workflows";
import type { Actor } from "@/lib/domain/principal";
import type { Activity, StopReason } from "@/lib/domain/session";
import { required } from "@/lib/util/assert";
import { getOrCreate } from "@/lib/util/maps";

export interface StreamedReply {
  text: string;
  reasoning: string;
  activity: Activity;
}

/** One session's cached rows. Only a Transaction changes them. */
export class Agent {
  /** The latest one. A chat has none. */
  activation: ActivationRow | undefined;
  firstActivation: ActivationRow | undefined;
  inbox: InputRow[] = [];
  /** The conversation, inherited rows included, so that row `seq` is at `seq - 1`. */
  cachedHistory: MessageRow[] | undefined;
  /** While the history is not loaded, the rows that the activation points to. */
  citedRows: MessageRow[] = [];
  /** An external child's report, once it is stored with its recipient. */
  deliveredReport: ExternalState["report"] = null;
  /** Its catalog. */
  readonly children: ChildAgent[] = [];
  /** Its trials, oldest first. They are not among its parent's children. */
  readonly trials: TrialAgent[] = [];
  readonly unsettledChildren = new Set<ChildAgent>();
  /** Those of them whose notice will wake this agent. */
  readonly awaitedChildren = new Set<ChildAgent>();
  /** Oldest first. The list is replaced whenever one changes. */
  workflows: readonly WorkflowRow[] = [];
  /** The model call in flight, which will become row `seq`: the only state that is not stored. */
  draft: (StreamedReply & { seq: number; startedAt?: number }) | null = null;

  constructor(
    readonly tree: Tree,
    public session: SessionRow,
    /** A chat has neither a parent nor an entry in a catalog. */
    readonly parent?: Agent,
    readonly entry?: ChildEntry,
  ) {
    this.setSession(session);
  }

  get id(): string {
    return this.session.id;
  }

  /** For an agent that is taking a step. Anyone else calls `TreeCache.historyOf`, which loads it. */
  get history(): MessageRow[] {
    return required(this.cachedHistory, "a conversation is loaded before its agent takes a step");
  }

  get depth(): number {
    return this.parent ? this.parent.depth + 1 : 0;
  }

  /** How this agent signs what it writes. */
  get actor(): Actor {
    return { kind: "agent", id: this.id, name: this.entry?.label ?? "Agent" };
  }

  /** The trial that it is, or that it works for. */
  get trial(): TrialAgent | undefined {
    return isTrial(this) ? this : this.parent?.trial;
  }

  /** It is the ancestor, or part of its work. A trial is part of nobody's. */
  isWithin(ancestor: Agent): boolean {
    return this.trial === ancestor.trial && this.runsUnder(ancestor);
  }

  /** As `isWithin`, but with trials: a person must still be able to stop and answer those. */
  runsUnder(ancestor: Agent): boolean {
    return this === ancestor || (this.parent?.runsUnder(ancestor) ?? false);
  }

  setSession(session: SessionRow): void {
    this.session = session;
    this.tree.held[session.hold ? "add" : "delete"](this);
  }

  setActivation(activation: ActivationRow | undefined): void {
    this.activation = activation;
    if (activation) this.tree.indexActivation(activation);
    if (activation?.number === 1) this.firstActivation = activation;
    if (!isChild(this)) return;
    const unsettled = activation?.settledAt === null;
    const awaited = unsettled && activation.delivery === "parent" && !activation.quiet;
    this.tree.unsettled[unsettled ? "add" : "delete"](this);
    if (this.session.trial) return;
    this.parent.unsettledChildren[unsettled ? "add" : "delete"](this);
    this.parent.awaitedChildren[awaited ? "add" : "delete"](this);
  }

  /** Frees the conversation, keeping what a card shows. */
  dropHistory(): void {
    const cited = [this.activation?.textSeq ?? null, this.activation?.resultSeq ?? null];
    this.citedRows = cited.flatMap((seq) => this.row(seq) ?? []);
    this.cachedHistory = undefined;
  }

  row(seq: number | null): MessageRow | undefined {
    if (seq === null) return undefined;
    return this.cachedHistory?.[seq - 1] ?? this.citedRows.find((row) => row.seq === seq);
  }
}

/** An agent that is not a chat. */
export type ChildAgent = Agent & { parent: Agent; entry: ChildEntry; activation: ActivationRow };

export function isChild(agent: Agent): agent is ChildAgent {
  return agent.parent !== undefined;
}

export type TrialAgent = ChildAgent & { session: { trial: TrialRecord } };

export function isTrial(agent: Agent): agent is TrialAgent {
  return Boolean(agent.session.trial);
}

/** In order of creation, so each comes after its parent. */
export function descendantsOf(agent: Agent): ChildAgent[] {
  return [...agent.tree.agents.values()]
    .filter(isChild)
    .filter((child) => child !== agent && child.isWithin(agent));
}

export type ExternalChild = ChildAgent & { activation: { external: ExternalState } };

export function isExternal(agent: Agent): agent is ExternalChild {
  return agent.entry?.mode === "external";
}

/** The cached rows of a chat and its descendants. It can be dropped and rebuilt when idle. */
export class Tree {
  readonly root: Agent;
  /** In order of creation. */
  readonly agents = new Map<string, Agent>();
  readonly unsettled = new Set<ChildAgent>();
  /** Those that have a `hold`. */
  readonly held = new Set<Agent>();
  readonly activations = new Map<string, ActivationRow>();
  /** Those that have a `retryId`. */
  readonly climbing = new Map<string, ActivationRow>();
  readonly storedProfiles = new Set<string>();
  /** People's comments, oldest first. The list is replaced whenever one changes. */
  threads: readonly ThreadRow[] = [];
  callsInFlight = 0;
  deleted = false;
  private readonly activationIdsByKey = new Map<string, string>();
  private readonly groups = new Map<string, Map<string, ActivationRow>>();

  constructor(chat: SessionRow) {
    this.root = new Agent(this, chat);
    this.agents.set(chat.id, this.root);
  }

  /** For an id that one of the tree's own rows holds. */
  agent(id: string): Agent {
    return required(this.agents.get(id), "a tree's rows name only its own sessions");
  }

  /** The same for an activation. */
  activation(id: string): ActivationRow {
    return required(this.activations.get(id), "a tree keeps every activation that it has had");
  }

  add(child: Agent): void {
    if (this.agents.has(child.id)) throw new Error(`Child ${child.id} is in the catalog twice`);
    this.agents.set(child.id, child);
    this.listOf(child)?.push(child as ChildAgent);
  }

  removeNewest(child: Agent): void {
    this.agents.delete(child.id);
    this.listOf(child)?.pop();
  }

  private listOf({ session, entry, parent }: Agent): ChildAgent[] | undefined {
    if (session.trial) return this.agent(session.trial.of).trials;
    return entry?.unlisted ? undefined : parent?.children;
  }

  indexActivation(activation: ActivationRow): void {
    const { id, parentId, key } = activation;
    this.activations.set(id, activation);
    if (activation.retryId) this.climbing.set(id, activation);
    else this.climbing.delete(id);
    if (activation.group) this.groupOf(activation).set(id, activation);
    if (key !== null) this.activationIdsByKey.set(`${parentId}/${key}`, id);
  }

  unindexActivation(activation: ActivationRow): void {
    const { id, parentId, key } = activation;
    this.groupOf(activation).delete(id);
    this.activations.delete(id);
    this.climbing.delete(id);
    if (key !== null) this.activationIdsByKey.delete(`${parentId}/${key}`);
  }

  /** The members of its group by id, in order of creation. Empty if it is in none. */
  groupOf({ parentId, group }: ActivationRow): Map<string, ActivationRow> {
    if (!group) return new Map();
    return getOrCreate(this.groups, `${parentId}/${group.id}`, () => new Map());
  }

  activationByKey(parentId: string, key: string): ActivationRow | undefined {
    return this.activations.get(this.activationIdsByKey.get(`${parentId}/${key}`) ?? "");
  }
}

export type SettledActivation = ActivationRow & { stopReason: StopReason; settledAt: number };

export function isSettled(activation: ActivationRow): activation is SettledActivation {
  return activation.settledAt !== null;
}
