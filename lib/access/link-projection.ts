import type { ThreadRow } from "@/lib/db/schema/threads";
import type { InputRow, MessageRow } from "@/lib/db/schema/trees";
import type { WorkflowRow } from "@/lib/db/schema/workflows";
import type { Attachment } from "@/lib/domain/attachments";
import type { Thread } from "@/lib/domain/comments";
import type { Draft } from "@/lib/domain/events";
import { isNotice, textOf } from "@/lib/domain/message";
import type { Message, MessageView, Part, ToolCallPart } from "@/lib/domain/message";
import type { Author } from "@/lib/domain/principal";
import type { ChildResult, Receipt } from "@/lib/domain/receipts";
import type { ResultRow, RowsRunDetails } from "@/lib/domain/rows";
import type { Card, Child, Pause, CardProgress, Session } from "@/lib/domain/session";
import type { LinkTerms } from "@/lib/domain/shares";
import { isKept, type ShownFile } from "@/lib/domain/shown-files";
import type { StoredMessage, StoredPart } from "@/lib/domain/stored-parts";
import type { Lane } from "@/lib/domain/timeline";
import { NO_USAGE, type Usage } from "@/lib/domain/usage";
import { countUnsuccessfulCalls, WORKFLOW_TOOL, type WorkflowCard } from "@/lib/domain/workflows";
import type { StoredResult } from "@/lib/store/results";
import type { StoredLane } from "@/lib/store/timeline";
import type { Agent, ChildAgent } from "@/lib/store/tree";
import { workflowOf } from "@/lib/store/workflows";
import { sha256Hex } from "@/lib/util/digest";
import { activityOf, linkHold, streamedReplyOf } from "./activity";
import { linkLane } from "./lane-projection";
import { redactedErrorOf } from "./link-errors";
import { isShownInTranscript, type Projection } from "./projection";
import { linkResultRow, linkRowsCard, linkRowsRun } from "./rows-projection";
import { linkThread, publicPerson } from "./thread-projection";

const PAUSES: Record<Pause["reason"], string> = {
  stopped: "A person has stopped this work.",
  error: "The last turn failed.",
  budget: "This work has used its budget, and waits for a person.",
  cap: "This work has reached a spending cap, and goes on once that lifts.",
  outage: "A model cannot be used, so this work waits for a person.",
};

const WITHHELD = "A child failed, and this may say why, so a link does not show it.";
const CLEANUP_FAILED = "A child could not close what it had open. A link does not show why.";
const INHERITED = "This ran before the chat was branched, and a link does not show its answer.";

/**
 * What a link shows of a session and its descendants. It lists its fields afresh, and takes their
 * values from the team's projection, so a field that the team gains stays out of links.
 */
export class LinkProjection implements Projection {
  readonly key: string;
  readonly hidesArguments: boolean;
  private readonly hidesChildTranscripts: boolean;
  private readonly showsComments: boolean;
  private readonly tickedPaths: string[];

  constructor(
    private readonly team: Projection,
    private readonly shared: Agent,
    { detail, childTranscripts, comments, files }: LinkTerms,
  ) {
    this.key = `${shared.id}/${detail}/${childTranscripts}/${comments}/${JSON.stringify(files)}`;
    this.tickedPaths = files;
    this.hidesArguments = detail === "conversation";
    this.hidesChildTranscripts = !childTranscripts;
    this.showsComments = comments;
  }

  session(agent: Agent): Session {
    const session = this.team.session(agent);
    const { pause } = session;
    return {
      id: session.id,
      parentId: agent === this.shared ? null : session.parentId,
      rootId: this.shared.id,
      title: session.title,
      status: session.status,
      busy: session.busy,
      pause: pause && { reason: pause.reason, message: PAUSES[pause.reason] },
      hold: linkHold(session.hold),
      deferral: session.deferral,
      error: redactedErrorOf(session),
      model: session.model,
      effort: session.effort,
      delegation: session.delegation,
      approvals: "ask",
      standingAnswers: [],
      openAsks: 0,
      asks: [],
      unlistedAsks: 0,
      ownerId: "",
      visibility: "private",
      memberIds: [],
      answers: "always",
      usage: usageWithoutCost(session.usage),
      treeUsage: usageWithoutCost(session.treeUsage),
      createdAt: session.createdAt,
      updatedAt: session.updatedAt,
    };
  }

  ancestors(agent: Agent): { id: string; title: string }[] {
    return this.team.ancestors(agent).slice(this.shared.depth);
  }

  /** A grandchild's card is part of a child's transcript. */
  hasCard(child: ChildAgent): boolean {
    return !this.hidesChildTranscripts || child.depth <= this.shared.depth + 1;
  }

  card(child: ChildAgent): Card {
    const card = this.team.card(child);
    const { activity, retrying, tail } = this.progress(child);
    const isTop = child === this.shared;
    return {
      id: card.id,
      parentId: isTop ? "" : card.parentId,
      activationId: card.activationId,
      activationNumber: card.activationNumber,
      openedBy: card.openedBy,
      position: card.position,
      callId: isTop ? null : card.callId,
      afterSeq: isTop ? 0 : card.afterSeq,
      label: card.label,
      provider: card.provider,
      mode: card.mode,
      execution: card.execution,
      delivery: card.delivery,
      model: card.model,
      status: card.status,
      hold: linkHold(card.hold),
      deferral: isTop || !this.hidesChildTranscripts ? card.deferral : undefined,
      stopReason: card.stopReason,
      error: redactedErrorOf(card),
      activity,
      retrying,
      tail,
      preview: card.preview && { ...card.preview, files: this.files(card.preview.files) },
      rejectedResults: card.rejectedResults,
      attempts: card.attempts,
      queuedAt: card.queuedAt,
      workedMs: card.workedMs,
      workingSince: card.workingSince,
      usage: usageWithoutCost(card.usage),
      createdAt: card.createdAt,
    };
  }

  child(child: ChildAgent): Child {
    return { ...this.card(child), result: this.team.child(child).result };
  }

  /** A schema is a call's argument, so a field that the result does not have stays unnamed. */
  result(stored: StoredResult): ChildResult {
    const { childId, activationNumber, fields, result, files } = this.team.result(stored);
    const shown = fields.filter((field) => Object.hasOwn(result, field));
    return { childId, activationNumber, fields: shown, result, files: this.files(files) };
  }

  /** It holds no text: only ids from within the link, places and times. */
  receipt(receipt: Receipt): Receipt {
    return this.team.receipt(receipt);
  }

  lane(stored: StoredLane): Lane {
    const isClosed = this.hidesChildTranscripts && stored.agent !== this.shared;
    return linkLane(this.team.lane(stored), isClosed);
  }

  /** A comment may quote its step, so it shows only where all of the step does. */
  threads(rows: readonly ThreadRow[]): Thread[] {
    if (!this.showsComments) return [];
    return rows
      .filter(({ sessionId }) => !this.hidesChildTranscripts || sessionId === this.shared.id)
      .filter(({ shownAt }) =>
        this.hidesArguments ? shownAt === "conversation" : shownAt !== null,
      )
      .map(linkThread);
  }

  progress(child: ChildAgent): CardProgress {
    if (this.hidesChildTranscripts && child !== this.shared) {
      return { id: child.id, activity: null, tail: "" };
    }
    const { id, retrying, tail } = this.team.progress(child);
    return { id, activity: activityOf(child)?.label ?? null, retrying, tail };
  }

  /**
   * Phases are names for people, as labels are. The log is a tool's output. A script is told why
   * its children failed and can reword that at will, so after a failure its text is withheld.
   */
  workflow(row: WorkflowRow): WorkflowCard {
    const card = this.team.workflow(row);
    const hidesLog = this.hidesArguments || countUnsuccessfulCalls(card) > 0;
    return {
      callId: card.callId,
      status: card.status,
      error: redactedErrorOf(card),
      cleanupError: card.cleanupError && CLEANUP_FAILED,
      isReplayed: card.isReplayed,
      calls: card.calls,
      completed: card.completed,
      failed: card.failed,
      cancelled: card.cancelled,
      phases: card.phases.map(
        ({ name, mayQuoteError, calls, completed, failed, cancelled }, at) => {
          return {
            name: mayQuoteError ? `Phase ${at + 1}` : name,
            calls,
            completed,
            failed,
            cancelled,
          };
        },
      ),
      log: hidesLog ? [] : card.log.map((line) => this.payload(line)),
      logged: hidesLog ? 0 : card.logged,
      rows: card.rows && linkRowsCard(card.rows, this.hidesArguments),
    };
  }

  rowsRun(details: RowsRunDetails): RowsRunDetails {
    const task = details.task && this.payload(details.task);
    return linkRowsRun({ ...details, task }, this.hidesArguments);
  }

  resultRow(row: ResultRow): ResultRow {
    return linkResultRow(row, this.hidesArguments);
  }

  draft(agent: Agent): Draft | null {
    const draft = streamedReplyOf(agent);
    if (!draft) return null;
    const reasoning = this.hidesArguments ? "" : draft.reasoning;
    return { text: draft.text, reasoning, activity: draft.activity.label };
  }

  message(row: MessageRow): Message {
    return this.narrow(this.team.message(withoutErrors(row), "all"));
  }

  pending(inputs: readonly InputRow[], view: MessageView): Message[] {
    const shown = inputs.map((input) => ({ ...input, message: withoutErrors(input.message) }));
    return this.team.pending(shown, view).map((message) => this.narrow(message));
  }

  private narrow(message: Message): Message {
    const { delivered, ending, replayed, task, talk, cut, synthetic, compaction, pass, postponed } =
      message.notes;
    const attachments = this.hidesArguments
      ? undefined
      : message.notes.attachments?.map(linkAttachment);
    // A summary retells tool output, and what a fork inherited.
    const parts =
      isShownInTranscript(message) && !compaction
        ? message.parts.flatMap((part) => this.part(part, message))
        : [];
    return {
      // A sender chooses its message's id, and an agent puts its own id in it, so it is hashed.
      id: message.role === "user" ? sha256Hex(message.id, 20) : message.id,
      role: message.role,
      text: textOf(parts),
      parts,
      author: this.author(message.author),
      userVisible: message.userVisible,
      agentVisible: message.agentVisible,
      notes: {
        delivered,
        ending,
        group: message.notes.group,
        replayed,
        rowsRun: message.notes.rowsRun,
        rowsEnded: message.notes.rowsEnded,
        task,
        adopted: message.notes.adopted && { trialId: "" },
        talk,
        cut,
        synthetic,
        compaction,
        pass,
        postponed,
        attachments,
        files: this.showsFilesOf(message) ? this.files(message.notes.files) : undefined,
      },
      createdAt: message.createdAt,
      seq: message.seq,
      pending: message.pending,
      mode: message.mode,
    };
  }

  /** Files go with the text that names them, which for a tool's answer is the call's arguments. */
  private showsFilesOf(message: Message): boolean {
    const [first] = message.parts;
    if (!message.notes.files || !isShownInTranscript(message)) return false;
    if (message.role === "assistant" || !this.hidesArguments) return true;
    return first?.type === "tool-result" && this.isResult({ id: first.callId, name: first.name });
  }

  /** A file that was not ticked is only an address, whether or not it existed. */
  private files(files: ShownFile[] | undefined): ShownFile[] | undefined {
    return files?.map((file) => {
      const { address } = file;
      if (!isKept(file) || !this.tickedPaths.includes(file.path)) {
        return { address, unavailable: "not-shared" };
      }
      return { address, path: file.path, digest: file.digest, size: file.size, image: file.image };
    });
  }

  private part(part: Part, { notes }: Message): Part | [] {
    switch (part.type) {
      case "text":
        if (!isNotice(notes)) return { type: part.type, text: part.text };
        if (this.hidesArguments) return [];
        return { type: part.type, text: this.payload(part.text) };
      case "reasoning":
        return this.hidesArguments ? [] : { type: part.type, text: this.payload(part.text) };
      case "tool-call": {
        const shown = this.isResult(part) ? part.arguments : this.payload(part.arguments);
        return { type: part.type, id: part.id, name: part.name, arguments: shown };
      }
      case "tool-result": {
        const { type, callId, name, text, isError } = part;
        let output = text;
        if (name === WORKFLOW_TOOL && this.workflowHadFailure(callId)) output = WITHHELD;
        else if (name === WORKFLOW_TOOL && this.isInherited(callId)) output = INHERITED;
        return { type, callId, name, text: this.payload(output), isError };
      }
      default:
        return [];
    }
  }

  /**
   * Text that only a `full` link shows. The ids of unshared ancestors are masked, because an agent
   * knows its parent's id and may pass it to a tool.
   */
  private payload(text: string): string {
    if (this.hidesArguments) return "";
    const above = this.team.ancestors(this.shared);
    return above.reduce((rest, { id }) => rest.replaceAll(id, "parent"), text);
  }

  private workflowHadFailure(callId: string): boolean {
    return [...this.shared.tree.agents.values()].some((agent) => {
      const workflow = workflowOf(agent, callId);
      // The counts are those of its latest replay, and the call's answer is from before that.
      return workflow && (workflow.replays > 0 || countUnsuccessfulCalls(workflow.progress) > 0);
    });
  }

  /** A branch does not record whether a child failed in the workflows that it inherited. */
  private isInherited(callId: string): boolean {
    const { root, agents } = this.shared.tree;
    return !!root.session.branch && ![...agents.values()].some((one) => workflowOf(one, callId));
  }

  private isResult({ id, name }: Pick<ToolCallPart, "id" | "name">): boolean {
    if (name !== "final_output") return false;
    return [...this.shared.tree.activations.values()].some((run) => run.resultCallId === id);
  }

  private author(author: Author): Author {
    if (author.kind === "system") return { kind: "system" };
    const { kind, id, name } = author;
    if (kind === "person") return { kind, ...publicPerson(author) };
    const isShared = this.shared.tree.agents.get(id)?.isWithin(this.shared);
    return isShared ? { kind, id, name } : { kind, id: "", name: "another agent" };
  }
}

function linkAttachment({ id, kind, name, size, files, hasText }: Attachment): Attachment {
  return { id, kind, name, size, files, hasText };
}

function withoutErrors<Stored extends StoredMessage>(message: Stored): Stored {
  return { ...message, parts: message.parts.map(withoutError) };
}

function withoutError(part: StoredPart): StoredPart {
  if ("textWithoutError" in part) return { ...part, text: part.textWithoutError ?? part.text };
  if (part.type !== "notice") return part;
  return {
    type: part.type,
    childId: part.childId,
    label: part.label,
    activationNumber: part.activationNumber,
    stopReason: part.stopReason,
    error: null,
    result: part.result,
    rejectedResults: part.rejectedResults,
    finalText: part.finalText,
    stillAtWork: part.stillAtWork,
    isBrief: part.isBrief,
    isAdopted: part.isAdopted,
  };
}

function usageWithoutCost({ calls, estimatedCalls, inputTokens, outputTokens }: Usage): Usage {
  return { ...NO_USAGE, calls, estimatedCalls, inputTokens, outputTokens, cost: null };
}
