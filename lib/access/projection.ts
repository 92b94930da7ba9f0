import type { ThreadRow } from "@/lib/db/schema/threads";
import type { InputRow, MessageRow } from "@/lib/db/schema/trees";
import type { WorkflowRow } from "@/lib/db/schema/workflows";
import type { ListedChat, ChatMarks } from "@/lib/domain/chats";
import type { Thread } from "@/lib/domain/comments";
import type { Draft } from "@/lib/domain/events";
import { isNotice, textOf } from "@/lib/domain/message";
import type { Message, MessageView, Part } from "@/lib/domain/message";
import type { ChildResult, Receipt } from "@/lib/domain/receipts";
import type { ResultRow, RowsRunDetails } from "@/lib/domain/rows";
import type { SnippetFragment, SearchHit } from "@/lib/domain/search";
import type { Card, Child, CardProgress, Deferral, Session } from "@/lib/domain/session";
import type { ShownFile } from "@/lib/domain/shown-files";
import { renderParts, type StoredMessage } from "@/lib/domain/stored-parts";
import type { Lane } from "@/lib/domain/timeline";
import type { WorkflowCard } from "@/lib/domain/workflows";
import { reportOf } from "@/lib/store/report";
import type { StoredResult } from "@/lib/store/results";
import type { SearchDocument } from "@/lib/store/search/documents";
import { holdOf, holdWithin, isBusy, pauseOf, statusOf } from "@/lib/store/status";
import type { StoredLane } from "@/lib/store/timeline";
import { isChild, isExternal, type Agent, type ChildAgent } from "@/lib/store/tree";
import { isRowsRun } from "@/lib/store/workflows";
import { required } from "@/lib/util/assert";
import { isJsonObject, type Json } from "@/lib/util/json";
import { lastChars, firstChars } from "@/lib/util/text";
import { activityOf, formatActivity, streamedReplyOf, teamHold } from "./activity";
import { askFieldsOf } from "./ask-projection";
import { teamLane } from "./lane-projection";
import { teamRowsCard } from "./rows-projection";
import { teamThread } from "./thread-projection";
import { trialOf, trialSummariesOf } from "./trial-projection";

export const UNTITLED = "New chat";
const TAIL_CHARS = 240;
const PREVIEW_CHARS = 1_200;

/** What one audience sees. Each lists every field that it lets out, so a new one stays private. */
export type Projection = Omit<TeamProjection, "listedChat">;

/** For those who have access to the chat. `LinkProjection` narrows it for a share link. */
export class TeamProjection {
  /** Projections with the same key show the same, so their viewers share each event. */
  readonly key: string = "team";
  readonly hidesArguments: boolean = false;

  constructor(private readonly defaultModel: () => string | null) {}

  session(agent: Agent): Session {
    const { session } = agent;
    const chat = agent.tree.root.session;
    const turnError = session.stop?.reason === "error" ? session.stop.message : null;
    return {
      id: session.id,
      parentId: session.parentId,
      rootId: session.rootId,
      title: titleOf(agent),
      status: statusOf(agent),
      busy: isBusy(agent),
      pause: pauseOf(agent),
      hold: teamHold(holdWithin(agent)),
      deferral: deferralOf(agent),
      error: isChild(agent) ? settledEndingOf(agent).error : turnError,
      model: this.modelOf(agent),
      effort: session.effort,
      recipe: session.setup?.recipe?.title,
      trial: trialOf(agent),
      delegation: session.delegation,
      ownerId: chat.ownerId,
      visibility: chat.visibility,
      memberIds: chat.memberIds,
      answers: chat.answers,
      ...askFieldsOf(agent),
      usage: session.usage,
      treeUsage: session.treeUsage,
      createdAt: session.createdAt,
      updatedAt: session.updatedAt,
    };
  }

  listedChat(chat: Agent, { shelf, unread, mentioned, mention }: ChatMarks): ListedChat {
    return { ...this.session(chat), shelf, unread, mentioned, mention };
  }

  ancestors({ parent }: Agent): { id: string; title: string }[] {
    return parent ? [...this.ancestors(parent), { id: parent.id, title: titleOf(parent) }] : [];
  }

  /** Whether a descendant of the open session is shown at all. */
  hasCard(_child: ChildAgent): boolean {
    return true;
  }

  card(child: ChildAgent): Card {
    const { session, entry, activation } = child;
    const { stopReason, error } = settledEndingOf(child);
    const { activity, retrying, tail } = this.progress(child);
    return {
      id: child.id,
      parentId: entry.parentId,
      activationId: activation.id,
      activationNumber: activation.number,
      openedBy: activation.openedBy ?? undefined,
      position: entry.position,
      callId: entry.callId,
      afterSeq: entry.afterSeq,
      label: entry.label,
      provider: entry.provider,
      mode: entry.mode,
      execution: required(session.execution, "only a chat has no execution"),
      delivery: activation.delivery,
      model: session.lastModel ?? this.modelOf(child),
      status: statusOf(child),
      hold: teamHold(holdOf(child)),
      deferral: deferralOf(child),
      stopReason,
      error,
      activity,
      retrying,
      tail,
      preview: previewOf(settledResultOf(child), activation.resultFiles),
      rejectedResults: activation.rejectedResults,
      attempts: activation.attempts,
      queuedAt: activation.queuedAt,
      workedMs: activation.workedMs,
      workingSince: activation.workingSince,
      usage: session.usage,
      createdAt: session.createdAt,
      trials: trialSummariesOf(child),
    };
  }

  child(child: ChildAgent): Child {
    return { ...this.card(child), result: settledResultOf(child) };
  }

  result({
    activation: { childId, number, schema, resultFiles: files },
    result,
  }: StoredResult): ChildResult {
    const declared = isJsonObject(schema?.properties) ? Object.keys(schema.properties) : [];
    const fields = [...new Set([...declared, ...Object.keys(result)])];
    return { childId, activationNumber: number, fields, result, ...(files && { files }) };
  }

  receipt(receipt: Receipt): Receipt {
    return {
      activationId: receipt.activationId,
      activationNumber: receipt.activationNumber,
      childId: receipt.childId,
      parentId: receipt.parentId,
      stopReason: receipt.stopReason,
      delivery: receipt.delivery,
      finishedAt: receipt.finishedAt,
      resultSeq: receipt.resultSeq,
      deliveredAt: receipt.deliveredAt,
      noticeSeq: receipt.noticeSeq,
      readAt: receipt.readAt,
      readSeq: receipt.readSeq,
      shortened: receipt.shortened,
    };
  }

  lane(stored: StoredLane): Lane {
    return teamLane(stored);
  }

  /** Those of them that are shown. */
  threads(rows: readonly ThreadRow[]): Thread[] {
    return rows.map(teamThread);
  }

  progress(child: ChildAgent): CardProgress {
    const text = streamedReplyOf(child)?.text || reportOf(child).text;
    const activity = activityOf(child);
    return {
      id: child.id,
      activity: activity && formatActivity(activity),
      retrying: activity?.retrying,
      tail: lastChars(text, TAIL_CHARS),
    };
  }

  workflow(row: WorkflowRow): WorkflowCard {
    const { callId, status, progress, answer, replays } = row;
    const { calls, completed, failed, cancelled, phases, log, logged } = progress;
    const error = status === "completed" ? null : (answer?.text ?? null);
    const counts = { calls, completed, failed, cancelled };
    const notes = { cleanupError: answer?.cleanupError, isReplayed: replays > 0 || undefined };
    const rows = isRowsRun(row) ? teamRowsCard(row) : undefined;
    return { callId, status, error, ...notes, ...counts, phases, log, logged, rows };
  }

  rowsRun(details: RowsRunDetails): RowsRunDetails {
    const { sheet, task, schema, model, effort, tools, recipe, columns, fields, estimate } =
      details;
    return { sheet, task, schema, model, effort, tools, recipe, columns, fields, estimate };
  }

  resultRow({ number, cells, childId, status, values, error }: ResultRow): ResultRow {
    return { number, cells, childId, status, values, error };
  }

  draft(agent: Agent): Draft | null {
    const reply = streamedReplyOf(agent);
    if (!reply) return null;
    return {
      text: reply.text,
      reasoning: reply.reasoning,
      activity: formatActivity(reply.activity),
    };
  }

  message(row: MessageRow, view: MessageView): Message {
    return { ...contentOf(row, view), seq: row.seq, pending: false, usage: row.step?.usage };
  }

  /** The model has not seen the inbox, so the agent's view has none of it. */
  pending(inputs: readonly InputRow[], view: MessageView): Message[] {
    if (view === "agent") return [];
    return inputs
      .filter(({ message }) =>
        view === "all" ? isShownInTranscript(message) : message.userVisible,
      )
      .map(({ message, mode }) => ({
        ...contentOf(message, view),
        seq: null,
        pending: true,
        mode,
      }));
  }

  private modelOf(agent: Agent): string | null {
    return isExternal(agent) ? null : (agent.session.model ?? this.defaultModel());
  }
}

/** Whether the `all` view shows the message: as a bubble, a tool's result or a receipt. */
export function isShownInTranscript(message: Pick<Message, "userVisible" | "notes">): boolean {
  return message.userVisible || isNotice(message.notes);
}

export function toSearchHit(source: SearchDocument, snippet: SnippetFragment[]): SearchHit {
  return {
    kind: source.author ? "message" : "title",
    sessionId: source.sessionId,
    rootId: source.rootId,
    chatTitle: source.chatTitle ?? UNTITLED,
    childLabel: source.sessionId === source.rootId ? null : source.sessionTitle,
    seq: source.seq,
    author: source.author,
    createdAt: source.createdAt,
    snippet,
  };
}

function titleOf({ session, entry }: Agent): string {
  return session.title ?? entry?.label ?? UNTITLED;
}

function deferralOf({ session: { deferral } }: Agent): Deferral | undefined {
  return deferral ? { since: deferral.since, dueAt: deferral.dueAt } : undefined;
}

function settledEndingOf({ activation }: ChildAgent): Pick<Card, "stopReason" | "error"> {
  return activation.settledAt === null ? { stopReason: null, error: null } : activation;
}

function settledResultOf(child: ChildAgent): Json {
  return child.activation.settledAt === null ? null : reportOf(child).result;
}

function previewOf(result: Json, files: ShownFile[] | null): Card["preview"] {
  if (!isJsonObject(result)) return null;
  const { summary } = result;
  const isSummary = typeof summary === "string" && Object.keys(result).length === 1;
  const whole = isSummary ? summary : JSON.stringify(result);
  const text = firstChars(whole, PREVIEW_CHARS);
  const shortened = text.length < whole.length;
  return { format: isSummary ? "markdown" : "json", text, shortened, ...(files && { files }) };
}

function contentOf(message: StoredMessage, view: MessageView): Omit<Message, "seq" | "pending"> {
  const parts = renderParts(message.parts)
    .filter((part) => view === "agent" || part.type !== "context")
    .map(projectPart);
  return {
    id: message.id,
    role: message.role,
    text: textOf(parts),
    parts,
    author: message.author,
    userVisible: message.userVisible,
    agentVisible: message.agentVisible,
    notes: message.notes,
    createdAt: message.createdAt,
  };
}

/** A stored part can have more fields, which stay on the server. */
export function projectPart(part: Part): Part {
  switch (part.type) {
    case "tool-call":
      return { type: part.type, id: part.id, name: part.name, arguments: part.arguments };
    case "tool-result": {
      const { type, callId, name, text, isError } = part;
      return { type, callId, name, text, isError };
    }
    case "image":
      return { type: part.type, file: part.file, name: part.name, mediaType: part.mediaType };
    default:
      return { type: part.type, text: part.text };
  }
}
