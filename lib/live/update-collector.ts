import { isShownInTranscript, type Projection } from "@/lib/access/projection";
import type { ThreadRow } from "@/lib/db/schema/threads";
import type { InputRow, MessageRow } from "@/lib/db/schema/trees";
import type { Thread } from "@/lib/domain/comments";
import type { Draft, UpdateEvent } from "@/lib/domain/events";
import type { Message } from "@/lib/domain/message";
import type { CommitEvent } from "@/lib/store/commit-events";
import { isChild, type Agent, type ChildAgent } from "@/lib/store/tree";

type Fields = Omit<UpdateEvent, "type" | "sessionId">;

/** Gathers what changes around one session, and turns it into one update at a time. */
export class UpdateCollector {
  private readonly appended: MessageRow[] = [];
  private readonly revised: MessageRow[] = [];
  private readonly changedCards = new Set<ChildAgent>();
  private readonly streamingCards = new Set<ChildAgent>();
  private hasPauseChanged = false;

  // What the viewers have.
  private sessionJson: string;
  private ancestorsJson: string;
  private inbox: InputRow[];
  private workflows: Agent["workflows"];
  private threads: readonly ThreadRow[];
  private draft: Draft | null;
  private draftSource: Agent["draft"];

  constructor(
    private readonly agent: Agent,
    private readonly projection: Projection,
  ) {
    this.sessionJson = JSON.stringify(projection.session(agent));
    this.ancestorsJson = JSON.stringify(projection.ancestors(agent));
    this.inbox = [...agent.inbox];
    this.workflows = agent.workflows;
    this.threads = agent.tree.threads;
    this.draft = projection.draft(agent);
    this.draftSource = agent.draft;
  }

  get hasProgress(): boolean {
    return this.streamingCards.size > 0;
  }

  noteEvent(event: CommitEvent): void {
    if (event.type === "agent-changed") this.noteCard(event.agent);
    else if (event.type === "pause-changed") this.hasPauseChanged = true;
    else if (event.type === "message-appended" && event.agent === this.agent) {
      if (isShownInTranscript(event.row)) this.appended.push(event.row);
    } else if (event.type === "activation-ended" && event.agent === this.agent) {
      this.revealResult(event.activation.resultSeq);
    }
  }

  noteProgress(streaming: Agent): void {
    if (this.hasCard(streaming)) this.streamingCards.add(streaming);
  }

  /** Undefined if nothing has changed. Without `withProgress`, streaming cards wait. */
  take(withProgress: boolean): UpdateEvent | undefined {
    const fields: Fields = {
      ...this.takeSession(),
      ...this.takeAncestors(),
      ...this.takeMessages(),
      ...this.takeInbox(),
      ...this.takeDraft(),
      ...this.takeCards(),
      ...(withProgress && this.takeProgress()),
      ...this.takeWorkflows(),
      ...this.takeThreads(),
    };
    if (Object.keys(fields).length === 0) return undefined;
    return { type: "update", sessionId: this.agent.id, ...fields };
  }

  private noteCard(agent: Agent): void {
    if (this.hasCard(agent)) this.changedCards.add(agent);
    // A trial shows on the card of the child that it tries.
    const { trial } = agent.session;
    if (trial) this.noteCard(agent.tree.agent(trial.of));
  }

  /** A link that hides a call's arguments shows them, and their files, once they are the result. */
  private revealResult(resultSeq: number | null): void {
    const call = this.projection.hidesArguments && this.agent.row(resultSeq);
    if (!call) return;
    const answers = this.agent.history.slice(call.seq).filter(({ notes }) => notes.files);
    this.revised.push(...[call, ...answers].filter((row) => !this.appended.includes(row)));
  }

  private hasCard(agent: Agent): agent is ChildAgent {
    return isChild(agent) && agent.isWithin(this.agent) && this.projection.hasCard(agent);
  }

  private takeSession(): Fields {
    const session = this.projection.session(this.agent);
    const before = this.sessionJson;
    this.sessionJson = JSON.stringify(session);
    return this.sessionJson === before ? {} : { session };
  }

  private takeAncestors(): Fields {
    const ancestors = this.projection.ancestors(this.agent);
    const before = this.ancestorsJson;
    this.ancestorsJson = JSON.stringify(ancestors);
    return this.ancestorsJson === before ? {} : { ancestors };
  }

  private takeMessages(): Fields {
    const take = (rows: MessageRow[]): Message[] =>
      rows.splice(0).map((row) => this.projection.message(row, "all"));
    return {
      ...(this.appended.length > 0 && { messages: take(this.appended) }),
      ...(this.revised.length > 0 && { revised: take(this.revised) }),
    };
  }

  private takeInbox(): Fields {
    const before = this.inbox;
    const now = this.agent.inbox;
    // Input only ever joins at the end.
    if (before.length === now.length && before.at(-1) === now.at(-1)) return {};
    this.inbox = [...now];
    return {
      pendingRemoved: this.projection.pending(without(before, now), "all").map(({ id }) => id),
      pendingAdded: this.projection.pending(without(now, before), "all"),
    };
  }

  private takeDraft(): Fields {
    const before = this.draft;
    const isSameCall = this.draftSource === this.agent.draft;
    const draft = this.projection.draft(this.agent);
    this.draft = draft;
    this.draftSource = this.agent.draft;
    if (!before && !draft) return {};
    if (!before || !draft || !isSameCall) return { draft };
    const text = draft.text.slice(before.text.length);
    const reasoning = draft.reasoning.slice(before.reasoning.length);
    const { activity } = draft;
    const hasGrown = text !== "" || reasoning !== "" || activity !== before.activity;
    return hasGrown ? { delta: { text, reasoning, activity } } : {};
  }

  private takeCards(): Fields {
    // A pause is stored on the chat alone, but changes the status of its descendants.
    if (this.hasPauseChanged) for (const child of this.agent.tree.unsettled) this.noteCard(child);
    this.hasPauseChanged = false;
    const cards = [...this.changedCards].map((child) => this.projection.card(child));
    for (const child of this.changedCards) this.streamingCards.delete(child);
    this.changedCards.clear();
    return cards.length > 0 ? { cards } : {};
  }

  private takeWorkflows(): Fields {
    const changed = this.agent.workflows.filter((row, at) => row !== this.workflows[at]);
    this.workflows = this.agent.workflows;
    if (changed.length === 0) return {};
    return { workflows: changed.map((row) => this.projection.workflow(row)) };
  }

  private takeThreads(): Fields {
    const { tree } = this.agent;
    const before = this.threads;
    if (before === tree.threads) return {};
    this.threads = tree.threads;
    const shown = (rows: ThreadRow[]): Thread[] =>
      this.projection.threads(rows.filter((row) => tree.agent(row.sessionId).isWithin(this.agent)));
    const threads = shown(without(tree.threads, before));
    const threadsRemoved = without(
      shown(without(before, tree.threads)).map(({ id }) => id),
      threads.map(({ id }) => id),
    );
    return {
      ...(threadsRemoved.length > 0 && { threadsRemoved }),
      ...(threads.length > 0 && { threads }),
    };
  }

  private takeProgress(): Fields {
    const progress = [...this.streamingCards].map((child) => this.projection.progress(child));
    this.streamingCards.clear();
    return progress.length > 0 ? { progress } : {};
  }
}

function without<Item>(items: readonly Item[], others: readonly Item[]): Item[] {
  const excluded = new Set(others);
  return items.filter((item) => !excluded.has(item));
}
