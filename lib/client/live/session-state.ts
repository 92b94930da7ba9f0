import type { Draft, SnapshotEvent, UpdateEvent } from "@/lib/domain/events";
import { toolCallsOf, type Message, type MessagePage } from "@/lib/domain/message";
import type { Card, Session } from "@/lib/domain/session";
import type { WorkflowCard } from "@/lib/domain/workflows";
import {
  type Excerpt,
  type ExcerptPage,
  type LoadedHistory,
  withExcerptPage,
  seqOf,
} from "./excerpt";
import { type Subtree, EMPTY_SUBTREE, withCards, withProgress } from "./subtree";
import { NO_THREADS, type Threads, withThreads } from "./threads";

/** All that a page knows about a session. A part that did not change keeps its identity. */
export interface SessionState extends LoadedHistory {
  session: Session;
  /** False until the first snapshot. */
  loaded: boolean;
  ancestors: SnapshotEvent["ancestors"];
  /** While there is one, it is shown in place of the newest messages. */
  excerpt: Excerpt | null;
  pending: Message[];
  draft: Draft | null;
  subtree: Subtree;
  /** Keyed by the id of the tool call that started each one. */
  workflows: ReadonlyMap<string, WorkflowCard>;
  threads: Threads;
}

interface OlderPage extends MessagePage {
  type: "older";
  /** The cursor that the page was requested with. */
  before: string;
}

/** Drops the messages before a `seq` from memory. They can be loaded again like any older page. */
interface UnloadMessages {
  type: "unload";
  before: number;
}

export type SessionChange = SnapshotEvent | UpdateEvent | OlderPage | ExcerptPage | UnloadMessages;

export function initialSessionState(session: Session): SessionState {
  return {
    session,
    loaded: false,
    ancestors: [],
    messages: [],
    next: null,
    excerpt: null,
    pending: [],
    draft: null,
    subtree: EMPTY_SUBTREE,
    workflows: new Map(),
    threads: NO_THREADS,
  };
}

export function reduceSession(state: SessionState, change: SessionChange): SessionState {
  switch (change.type) {
    case "snapshot":
      return applySnapshot(state, change);
    case "update":
      return applyUpdate(state, change);
    case "older":
      return state.excerpt?.next === change.before
        ? { ...state, excerpt: withOlder(state.excerpt, change) }
        : withOlder(state, change);
    case "excerpt":
      return { ...state, ...withExcerptPage(state, change) };
    case "unload":
      return withoutBefore(state, change.before);
  }
}

function withOlder<Read extends LoadedHistory>(history: Read, page: OlderPage): Read {
  // A snapshot may have replaced the messages while the page was on its way.
  if (page.before !== history.next) return history;
  return { ...history, messages: [...page.messages, ...history.messages], next: page.next };
}

function withoutBefore(state: SessionState, seq: number): SessionState {
  const first = state.messages.findIndex((message) => seqOf(message) >= seq);
  if (first < 1) return state;
  return { ...state, messages: state.messages.slice(first), next: String(seq) };
}

/** Set on a child's page only. */
export function ownCard(state: SessionState): Card | undefined {
  return state.subtree.cards.get(state.session.id);
}

/** A link gives the child that it shares no parent, but that child still has its card. */
export function isChildSession(state: SessionState): boolean {
  return state.session.parentId !== null || ownCard(state) !== undefined;
}

function applySnapshot(state: SessionState, snapshot: SnapshotEvent): SessionState {
  // Messages never change, so those already read stay if the snapshot joins them without a gap.
  const lastKnownId = state.messages.at(-1)?.id;
  const join = snapshot.messages.findIndex(({ id }) => id === lastKnownId);
  // Through a link, a call may since have become the result, and so gained its arguments.
  const results = snapshot.messages.filter(({ parts }) =>
    toolCallsOf(parts).some(({ name }) => name === "final_output"),
  );
  const history =
    join === -1
      ? { messages: snapshot.messages, next: snapshot.next }
      : {
          messages: [...withRevised(state.messages, results), ...snapshot.messages.slice(join + 1)],
          next: state.next,
        };
  return {
    ...history,
    excerpt: state.excerpt,
    session: snapshot.session,
    loaded: true,
    ancestors: snapshot.ancestors,
    pending: snapshot.pending,
    draft: snapshot.draft,
    subtree: withCards(EMPTY_SUBTREE, snapshot.cards, snapshot.sessionId),
    workflows: byCall(snapshot.workflows),
    threads: withThreads(NO_THREADS, snapshot.threads),
  };
}

function applyUpdate(state: SessionState, update: UpdateEvent): SessionState {
  const after = { ...state };
  if (update.session) after.session = update.session;
  if (update.ancestors) after.ancestors = update.ancestors;
  if (update.messages) after.messages = [...state.messages, ...update.messages];
  if (update.revised) after.messages = withRevised(after.messages, update.revised);
  if (update.pendingRemoved) {
    const removed = new Set(update.pendingRemoved);
    after.pending = after.pending.filter(({ id }) => !removed.has(id));
  }
  if (update.pendingAdded) after.pending = [...after.pending, ...update.pendingAdded];
  if (update.draft !== undefined) after.draft = update.draft;
  if (update.delta) {
    after.draft = {
      text: (after.draft?.text ?? "") + update.delta.text,
      reasoning: (after.draft?.reasoning ?? "") + update.delta.reasoning,
      activity: update.delta.activity,
    };
  }
  if (update.cards) after.subtree = withCards(after.subtree, update.cards, update.sessionId);
  if (update.progress) after.subtree = withProgress(after.subtree, update.progress);
  if (update.workflows)
    after.workflows = byCall([...state.workflows.values(), ...update.workflows]);
  if (update.threads ?? update.threadsRemoved)
    after.threads = withThreads(state.threads, update.threads ?? [], update.threadsRemoved);
  return after;
}

function byCall(workflows: WorkflowCard[]): SessionState["workflows"] {
  return new Map(workflows.map((workflow) => [workflow.callId, workflow]));
}

function withRevised(messages: Message[], revised: Message[]): Message[] {
  return messages.map((message) => revised.find(({ id }) => id === message.id) ?? message);
}
