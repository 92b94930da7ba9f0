import type {
  Cut,
  GroupTally,
  Message,
  MessageNotes,
  ToolCallPart,
  ToolResultPart,
} from "@/lib/domain/message";
import { isNotice, toolCallsOf } from "@/lib/domain/message";
import { MAP_ROWS_TOOL } from "@/lib/domain/rows";
import type { ShownFile } from "@/lib/domain/shown-files";
import type { StepAddress } from "@/lib/domain/step-address";
import type { CallUsage } from "@/lib/domain/usage";
import { WORKFLOW_TOOL } from "@/lib/domain/workflows";
import { seqOf } from "../live/excerpt";
import type { CardPlacement } from "../live/subtree";
import { noticeProgressIn, type NoticeProgress } from "./notice-progress";

/** One thing that the transcript draws. Its fields keep their identity, so rows can be memoised. */
export type TranscriptRowData = {
  key: string;
  /** For a row that stands for calls, the message that makes them. */
  callSeq?: number | null;
} & (
  | { kind: "input" | "compaction"; message: Message }
  | { kind: "notice"; message: Message; progress: NoticeProgress }
  | { kind: "notices"; tally: GroupTally; notices: NoticeRow[] }
  | { kind: "reasoning"; text: string }
  | {
      kind: "reply";
      text: string;
      isCut: boolean;
      seq: number | null;
      usage?: CallUsage;
      files?: ShownFile[];
    }
  | { kind: "cut"; why: Cut; seq: number | null }
  | { kind: "call"; call: ToolCallPart; answer: ToolResultPart | undefined; notes?: MessageNotes }
  | { kind: "result"; json: string; files?: ShownFile[] }
  /** A run over rows that a person started. An agent's is its call. */
  | { kind: "rows"; callId: string }
  | { kind: "card"; childId: string }
  | { kind: "group"; childIds: string[] }
);

export type NoticeRow = Extract<TranscriptRowData, { kind: "notice" }>;

/** A row, and the `seq` of the message that it draws or follows. */
export type PlacedRow = TranscriptRowData & { place: number };

/** The text of a message, without reasoning, calls or what Skein added for the model. */
export function textOfMessage(message: Message, type: "text" | "reasoning" = "text"): string {
  return message.parts.flatMap((part) => (part.type === type ? [part.text] : [])).join("\n\n");
}

/** Input keeps its key when it leaves the inbox, so its row is not drawn afresh. */
export function inputRow(
  message: Message,
  progress: NoticeProgress = "waiting",
): TranscriptRowData {
  // The sender chooses the id, so it is kept apart from the keys of other rows.
  const key = `in:${message.id}`;
  if (isNotice(message.notes)) return { key, kind: "notice", message, progress };
  return { key, kind: message.notes.compaction ? "compaction" : "input", message };
}

/**
 * Lays out a conversation. A card takes the place of the call that started it, or else follows
 * the message that was the last at the time. Cards from before an unloaded page wait for it.
 */
export function transcriptRows(
  messages: readonly Message[],
  placements: readonly CardPlacement[],
  { hasOlder, isChild }: { hasOlder: boolean; isChild: boolean },
): PlacedRow[] {
  const parts = messages.flatMap((message) => message.parts);
  const answers = new Map(
    parts.filter((part) => part.type === "tool-result").map((part) => [part.callId, part]),
  );
  const notesByCall = new Map(
    messages.flatMap(({ parts: [first], notes }) =>
      first?.type === "tool-result" ? [[first.callId, notes]] : [],
    ),
  );
  const callIds = new Set(parts.flatMap((part) => (part.type === "tool-call" ? [part.id] : [])));
  for (const { notes } of messages) if (notes.rowsRun) callIds.add(notes.rowsRun);
  const childOfCall = new Map(placements.map(({ callId, id }) => [callId, id]));
  const firstSeq = hasOlder ? (messages[0]?.seq ?? 0) : 0;
  const loose = placements.filter(({ callId, afterSeq }) =>
    callId === null ? afterSeq >= firstSeq : !hasOlder && !callIds.has(callId),
  );

  const callRow = (call: ToolCallPart): TranscriptRowData => {
    const childId = childOfCall.get(call.id);
    // A workflow's children are drawn within its own card.
    if (childId && ![WORKFLOW_TOOL, MAP_ROWS_TOOL].includes(call.name)) return cardRow(childId);
    const answer = answers.get(call.id);
    // A chat has no result: if its agent makes this call, the summary follows as a reply.
    return isChild && call.name === "final_output" && answer?.isError === false
      ? {
          key: call.id,
          kind: "result",
          json: call.arguments,
          files: notesByCall.get(call.id)?.files,
        }
      : { key: call.id, kind: "call", call, answer, notes: notesByCall.get(call.id) };
  };

  const rows: PlacedRow[] = [];
  let place = firstSeq;
  const add = (added: TranscriptRowData[]): void => {
    for (const row of groupCards(added)) rows.push(Object.assign(row, { place }));
  };
  let placed = 0;
  const placeCardsBefore = (seq: number): void => {
    const cards: TranscriptRowData[] = [];
    for (let card; (card = loose[placed]) && card.afterSeq < seq; placed++) {
      cards.push(cardRow(card.id));
    }
    add(cards);
  };
  const progressAt = noticeProgressIn(messages);
  for (const [at, message] of messages.entries()) {
    placeCardsBefore(message.seq ?? Infinity);
    place = message.seq ?? place;
    if (isReplacedPass(message, messages[at + 1])) continue;
    if (message.role === "user") add([inputRow(message, progressAt(place))]);
    const { rowsRun: callId } = message.notes;
    if (callId) add([{ key: callId, kind: "rows", callId }]);
    if (message.role === "assistant") add(replyRows(message, callRow));
  }
  placeCardsBefore(Infinity);
  return rows;
}

/** A pass that proved too large is followed at once by a smaller one, and was never read. */
function isReplacedPass({ seq, notes }: Message, next: Message | undefined): boolean {
  return !!notes.pass && !!next?.notes.pass && seqOf(next) - 1 === seq;
}

/** Which rows draw a step. A tool's output is drawn with the reply before it. */
export function rowKeysAt(
  { seq, callId: landedId }: StepAddress,
  messages: readonly Message[],
  placements: readonly CardPlacement[],
): Set<string> {
  const message = messages.findLast((one) => seqOf(one) <= seq && one.role !== "tool");
  if (!message || seq > (messages.at(-1)?.seq ?? 0)) return new Set();
  if (message.role === "user") return new Set([inputRow(message).key]);
  const callIds = toolCallsOf(message.parts).map((call) => call.id);
  const started = placements.filter(({ callId }) => callId !== null && callIds.includes(callId));
  if (landedId !== undefined) {
    const child = started.find(({ callId }) => callId === landedId);
    return new Set(
      child ? [landedId, child.id, ...started.map(({ id }) => groupKey(id))] : [landedId],
    );
  }
  return new Set([message.id, ...callIds, ...started.flatMap(({ id }) => [id, groupKey(id)])]);
}

function cardRow(childId: string): TranscriptRowData {
  return { key: childId, kind: "card", childId };
}

function groupKey(firstChildId: string): string {
  return `group:${firstChildId}`;
}

/** Several cards become one group, in the place of the first. */
function groupCards(rows: TranscriptRowData[]): TranscriptRowData[] {
  const childIds = rows.flatMap((row) => (row.kind === "card" ? [row.childId] : []));
  const [firstId] = childIds;
  if (firstId === undefined || childIds.length === 1) return rows;
  const group: TranscriptRowData = { key: groupKey(firstId), kind: "group", childIds };
  return rows.flatMap((row) =>
    row.kind !== "card" ? row : row.key === firstId ? { ...group, callSeq: row.callSeq } : [],
  );
}

function replyRows(
  message: Message,
  callRow: (call: ToolCallPart) => TranscriptRowData,
): TranscriptRowData[] {
  const { id, parts, notes, seq, usage } = message;
  const rows: TranscriptRowData[] = [];
  const reasoning = textOfMessage(message, "reasoning");
  const text = textOfMessage(message);
  if (reasoning.trim()) rows.push({ key: `${id}:reasoning`, kind: "reasoning", text: reasoning });
  if (text.trim())
    rows.push({
      key: id,
      kind: "reply",
      text,
      isCut: notes.cut !== undefined,
      seq,
      usage,
      files: notes.files,
    });
  for (const part of parts)
    if (part.type === "tool-call") rows.push({ ...callRow(part), callSeq: seq });
  if (notes.cut) rows.push({ key: `${id}:cut`, kind: "cut", why: notes.cut, seq });
  return rows;
}
