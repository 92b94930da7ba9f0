import { Batch } from "@/lib/db/batch";
import type { Statement } from "@/lib/db/connection";
import type { ThreadRow } from "@/lib/db/schema/threads";
import type {
  ActivationRow,
  ChildEntry,
  InputRow,
  MessageRow,
  SessionRow,
  SessionSettings,
  StepRecord,
} from "@/lib/db/schema/trees";
import type { DailyUsageRow } from "@/lib/db/schema/usage";
import type { WorkflowRow } from "@/lib/db/schema/workflows";
import * as statements from "@/lib/db/statements";
import type { InputMode } from "@/lib/domain/message";
import type { StoredMessage } from "@/lib/domain/stored-parts";
import { NO_USAGE } from "@/lib/domain/usage";
import { Problem } from "@/lib/util/problem";
import { activationEvents, sessionEvents, workflowEvents, type CommitEvent } from "./commit-events";
import { Agent, Tree, type ChildAgent } from "./tree";

export type SessionPatch = statements.PatchFor<typeof statements.updateSession>;
export type ActivationPatch = statements.PatchFor<typeof statements.updateActivation>;

/** A message before it is stamped. Unless it says otherwise, everyone can see it. */
export type MessageInit = Pick<StoredMessage, "role" | "parts" | "author"> & Partial<StoredMessage>;

/** A change to the cache, which can be taken back, and the write that stores it. */
interface Change {
  /** Absent for a row that belongs to no tree. */
  agent?: Agent;
  events?: CommitEvent[];
  apply?(): void;
  undo?(): void;
  write?(batch: Batch): void;
}

/** The changes of one batch. Each shows in the cache at once, for the decisions that follow. */
export class Transaction {
  private readonly changes: Change[] = [];

  constructor(
    readonly now: number,
    readonly newId: () => string,
  ) {}

  createChat(settings: SessionSettings): Agent {
    const session = newSession(settings, this.now);
    const { root } = new Tree(session);
    this.record({
      agent: root,
      write: (batch) => batch.add(statements.insertSession, session),
    });
    return root;
  }

  createChild(parent: Agent, settings: SessionSettings, entry: ChildEntry): Agent {
    const { asker } = parent.session;
    const cwd = settings.firstCwd ?? parent.session.cwd;
    const trialId = settings.trial ? settings.id : parent.session.trialId;
    const session = { ...newSession(settings, this.now), cwd, firstCwd: cwd, asker, trialId };
    const agent = new Agent(parent.tree, session, parent, entry);
    if (session.inheritedSeq === 0) agent.cachedHistory = [];
    this.record({
      agent,
      apply: () => parent.tree.add(agent),
      undo: () => parent.tree.removeNewest(agent),
      write(batch) {
        batch.add(statements.insertSession, session);
        if (!entry.unlisted) batch.add(statements.insertCatalogEntry, entry);
      },
    });
    return agent;
  }

  openActivation(agent: Agent, activation: ActivationRow): ChildAgent {
    const before = agent.activation;
    this.record({
      agent,
      events: [{ type: "activation-opened", agent, activation }],
      apply: () => agent.setActivation(activation),
      undo() {
        agent.tree.unindexActivation(activation);
        agent.setActivation(before);
      },
      write: (batch) => batch.add(statements.insertActivation, activation),
    });
    return agent as ChildAgent;
  }

  updateActivation(agent: ChildAgent, patch: ActivationPatch): void {
    const before = agent.activation;
    const after = { ...before, ...patch };
    this.record({
      agent,
      events: activationEvents(agent, before, after),
      apply: () => agent.setActivation(after),
      undo: () => agent.setActivation(before),
      write: (batch) => batch.patch(statements.updateActivation, after, patch),
    });
  }

  /** The one change that can come to an activation after its child has begun another. */
  endClimb(tree: Tree, before: ActivationRow): void {
    const agent = tree.agent(before.childId);
    const patch = { retryId: null };
    const after = { ...before, ...patch };
    const put = (row: ActivationRow): void =>
      agent.activation?.id === row.id ? agent.setActivation(row) : tree.indexActivation(row);
    this.record({
      agent,
      apply: () => put(after),
      undo: () => put(before),
      write: (batch) => batch.patch(statements.updateActivation, after, patch),
    });
  }

  updateSession(agent: Agent, patch: SessionPatch): void {
    const before = agent.session;
    const after = { ...before, ...patch };
    this.record({
      agent,
      events: sessionEvents(agent, before, after),
      apply: () => agent.setSession(after),
      undo: () => agent.setSession(before),
      write: (batch) => batch.patch(statements.updateSession, after, patch),
    });
  }

  append(agent: Agent, draft: MessageInit, step: StepRecord | null = null): MessageRow {
    const row = { ...this.stamp(draft), sessionId: agent.id, seq: agent.session.lastSeq + 1, step };
    this.updateSession(agent, { lastSeq: row.seq });
    this.record({
      agent,
      events: [{ type: "message-appended", agent, row }],
      apply: () => agent.cachedHistory?.push(row),
      undo: () => agent.cachedHistory?.pop(),
      write: (batch) => batch.add(statements.insertMessage, row),
    });
    return row;
  }

  /** Puts input in the inbox. The batch fails if this session ever accepted the same id. */
  acceptInput(agent: Agent, draft: MessageInit, mode: InputMode): void {
    const message = this.stamp(draft);
    const input: InputRow = {
      sessionId: agent.id,
      id: message.id,
      rootId: agent.session.rootId,
      position: agent.session.lastInput + 1,
      mode,
      acceptedAt: this.now,
      message,
    };
    this.updateSession(agent, { lastInput: input.position });
    this.record({
      agent,
      apply: () => agent.inbox.push(input),
      undo: () => agent.inbox.pop(),
      write: (batch) => batch.add(statements.insertInput, input),
    });
  }

  removeInput(agent: Agent, inputs: InputRow[]): void {
    const before = agent.inbox;
    const removed = new Set(inputs);
    const after = before.filter((input) => !removed.has(input));
    this.record({
      agent,
      apply: () => (agent.inbox = after),
      undo: () => (agent.inbox = before),
      write(batch) {
        for (const input of inputs) batch.add(statements.updateInput, { ...input, message: null });
      },
    });
  }

  /** Adds the workflow, or replaces the one of the same call. */
  putWorkflow(agent: Agent, row: WorkflowRow): void {
    const before = agent.workflows;
    const at = before.findLastIndex(({ callId }) => callId === row.callId);
    const after = at < 0 ? [...before, row] : before.with(at, row);
    const statement = at < 0 ? statements.insertWorkflow : statements.updateWorkflow;
    this.record({
      agent,
      events: workflowEvents(agent, before[at], row),
      apply: () => (agent.workflows = after),
      undo: () => (agent.workflows = before),
      write: (batch) => batch.add(statement, row),
    });
  }

  /** Adds the thread, or replaces the one with its id. */
  putThread(tree: Tree, row: ThreadRow): void {
    const at = tree.threads.findIndex(({ id }) => id === row.id);
    const statement = at < 0 ? statements.insertThread : statements.updateThread;
    const after = at < 0 ? [...tree.threads, row] : tree.threads.with(at, row);
    this.replaceThreads(tree, after, (batch) => batch.add(statement, row));
  }

  removeThread(tree: Tree, row: ThreadRow): void {
    const after = tree.threads.filter((other) => other !== row);
    this.replaceThreads(tree, after, (batch) =>
      batch.addStatements([statements.deleteThread(row.id)]),
    );
  }

  storeProfile({ root, storedProfiles }: Tree, hash: string, profile: object): void {
    if (storedProfiles.has(hash)) return;
    this.record({
      agent: root,
      apply: () => storedProfiles.add(hash),
      undo: () => storedProfiles.delete(hash),
      write: (batch) => batch.add(statements.insertProfile, { rootId: root.id, hash, profile }),
    });
  }

  /** Writes rows that are not cached but belong to a tree, and so must not outlive it. */
  writeUncached({ root }: Tree, write: (batch: Batch) => void): void {
    this.record({ agent: root, write });
  }

  /** The daily usage outlives a tree, so this also works for one that has been deleted. */
  addDailyUsage(row: DailyUsageRow): void {
    this.record({
      events: [{ type: "usage-charged", row }],
      write: (batch) => batch.add(statements.addDailyUsage, row),
    });
  }

  /** Stores nothing, but tells listeners that this process now runs the tree's unfinished work. */
  announceRecovery(tree: Tree): void {
    const { root, unsettled } = tree;
    const unfinished = [root, ...unsettled].filter(({ session }) => session.phase !== "idle");
    this.record({ agent: root, events: [{ type: "tree-recovered", tree, unfinished }] });
  }

  deleteTree(tree: Tree): void {
    this.record({
      agent: tree.root,
      events: [{ type: "tree-deleted", tree }],
      apply: () => (tree.deleted = true),
      undo: () => (tree.deleted = false),
      write: (batch) => batch.addStatements(statements.deleteTree(tree.root.session)),
    });
  }

  // The rest is for the writer.

  savepoint(): number {
    return this.changes.length;
  }

  rollBackTo(savepoint: number): void {
    for (const change of this.changes.splice(savepoint).toReversed()) change.undo?.();
  }

  /** Takes every change out of the cache, and returns the statements that store them. */
  suspend(): Statement[] {
    const batch = new Batch();
    for (const change of this.changes) change.write?.(batch);
    for (const change of this.changes.toReversed()) change.undo?.();
    return batch.statements();
  }

  /** Puts the changes back, now that they are stored, and says what they did. */
  reapply(): CommitEvent[] {
    const changed = new Set<Agent>();
    const events: CommitEvent[] = [];
    for (const change of this.changes) {
      const { agent } = change;
      change.apply?.();
      if (agent && !changed.has(agent)) {
        events.push({ type: "agent-changed", agent });
        changed.add(agent);
      }
      if (change.events) events.push(...change.events);
    }
    return events;
  }

  private replaceThreads(tree: Tree, after: ThreadRow[], write: Change["write"]): void {
    const before = tree.threads;
    this.record({
      agent: tree.root,
      apply: () => (tree.threads = after),
      undo: () => (tree.threads = before),
      write,
    });
  }

  private record(change: Change): void {
    if (change.agent?.tree.deleted) throw new Problem(404, "This chat has been deleted.");
    change.apply?.();
    this.changes.push(change);
  }

  private stamp(draft: MessageInit): StoredMessage {
    return {
      id: draft.id ?? this.newId(),
      role: draft.role,
      parts: draft.parts,
      author: draft.author,
      userVisible: draft.userVisible ?? true,
      agentVisible: draft.agentVisible ?? true,
      notes: draft.notes ?? {},
      createdAt: draft.createdAt ?? this.now,
    };
  }
}

function newSession(settings: SessionSettings, now: number): SessionRow {
  return {
    ...settings,
    effort: settings.effort ?? null,
    setup: settings.setup ?? null,
    familyId: settings.familyId ?? null,
    branch: settings.branch ?? null,
    trial: settings.trial ?? null,
    trialId: null,
    firstCwd: null,
    createdAt: now,
    updatedAt: now,
    phase: "idle",
    lastSeq: settings.inheritedSeq,
    lastInput: 0,
    dueInput: 0,
    haltedSeq: 0,
    begunCalls: [],
    overflow: null,
    asks: [],
    approvals: "ask",
    standingAnswers: [],
    openAsks: 0,
    steps: 0,
    lastModel: null,
    cwd: "",
    asker: null,
    sentTools: null,
    usage: NO_USAGE,
    treeUsage: NO_USAGE,
    memberIds: [],
    answers: "always",
    isNamed: settings.title !== null,
    news: null,
    stop: null,
    crashes: 0,
    budgetFrom: null,
    budgetPause: null,
    capPause: null,
    outagePause: null,
    hold: null,
    deferral: null,
    spareCalls: null,
  };
}
