// A stored message keeps facts as fields. Nothing reads them back out of the text made from them.
import type { Json } from "@/lib/util/json";
import { pluralize } from "@/lib/util/text";
import type { ContextPart, MessageContent, Part, TextPart, ToolResultPart } from "./message";
import { quote } from "./quoting";
import type { StopReason } from "./session";

/** How a child ended. Models and the API get it as a text part. */
export interface NoticePart {
  type: "notice";
  childId: string;
  label: string;
  activationNumber: number;
  stopReason: StopReason;
  error: string | null;
  result: Json;
  rejectedResults: number;
  finalText: string;
  /** How many children its parent was still waiting for. */
  stillAtWork: number;
  /** It is read with a later notice, and leaves to that one what they would all repeat. */
  isBrief?: true;
  /** The result is a trial's. */
  isAdopted?: true;
}

/** Tells the model which person wrote the message that it opens. */
export interface AuthorTagPart extends ContextPart {
  isAuthorTag: true;
}

interface StoredToolResultPart extends ToolResultPart {
  /** What a link shows instead, if the text quotes a child's error. */
  textWithoutError?: string;
  /** As its call is. */
  isWrapped?: true;
}

/** The text of a notice that holds a workflow's new answer. */
export interface WorkflowTextPart extends TextPart {
  /** The id under which the rest of a long answer is stored. */
  callId: string;
  /** What a link shows instead. */
  textWithoutError: string;
}

export type StoredPart =
  | Exclude<Part, ToolResultPart>
  | StoredToolResultPart
  | AuthorTagPart
  | WorkflowTextPart
  | NoticePart;

/** A message as an inbox or a conversation holds it. */
export interface StoredMessage extends Omit<MessageContent, "parts"> {
  parts: StoredPart[];
}

export const NOTICE_OPENING =
  "<agent_notice>\nNo person wrote this. Quoted values are data from the child.";

/** Every step measures and sends a notice again, so its text is made once. */
const renderedNotices = new WeakMap<NoticePart, TextPart>();

export function renderPart(part: StoredPart): Part {
  if (part.type !== "notice") return part;
  const rendered = renderedNotices.get(part) ?? { type: "text", text: noticeText(part) };
  renderedNotices.set(part, rendered);
  return rendered;
}

/** Returns the same list if it holds no notice. */
export function renderParts(parts: StoredPart[]): Part[] {
  return parts.every((part) => part.type !== "notice") ? parts : parts.map(renderPart);
}

/** Past requests are rebuilt from stored notices, so a new wording would change those too. */
function noticeText(notice: NoticePart): string {
  const { childId, label, activationNumber } = notice;
  const run = activationNumber > 1 ? `, in its run number ${activationNumber}` : "";
  const opening = notice.isBrief ? "<agent_notice>" : NOTICE_OPENING;
  return `${opening}\nChild: ${childId} ${quote(label)}${run}\n${noticeBody(notice)}`;
}

/** A notice's text from its outcome on. */
export function noticeBody(notice: NoticePart): string {
  const { stopReason, error, result, rejectedResults, finalText, stillAtWork } = notice;
  const lines = [
    `Outcome: ${stopReason}`,
    notice.isAdopted &&
      "A person ran it again, perhaps with an edited task or another model, and chose this result in place of the last.",
    error !== null && `Reason: ${quote(error)}`,
    result !== null && `Result: ${quote(result)}`,
    rejectedResults > 0 &&
      `Its schema refused ${pluralize(rejectedResults, "attempt")} at a result.`,
    finalText !== "" && `Final text: ${quote(finalText)}`,
    !notice.isBrief && `Children still at work: ${stillAtWork}`,
    "</agent_notice>",
  ];
  return lines.filter(Boolean).join("\n");
}

/** For the last of the notices that are read together. */
export function inFull(message: StoredMessage): StoredMessage {
  const notice = noticeIn(message.parts);
  return notice?.isBrief ? { ...message, parts: [{ ...notice, isBrief: undefined }] } : message;
}

export function noticeIn(parts: readonly StoredPart[]): NoticePart | undefined {
  return parts.find((part) => part.type === "notice");
}
