import { parseJson, type Json, type JsonObject } from "@/lib/util/json";
import type { Attachment } from "./attachments";
import type { FileChange } from "./files";
import type { Author } from "./principal";
import type { StopReason } from "./session";
import type { ReplyFault, ShownFile } from "./shown-files";
import type { CallUsage } from "./usage";
import type { WorkflowEnding } from "./workflows";

/** @public */
export interface TextPart {
  type: "text";
  text: string;
}

/** Words that Skein adds for the model, such as how a child reaches its parent. */
export interface ContextPart {
  type: "context";
  text: string;
}

/** @public */
export interface ReasoningPart {
  type: "reasoning";
  text: string;
}

export interface ToolCallPart {
  type: "tool-call";
  /** Our own id: the ids that models give repeat. */
  id: string;
  name: string;
  /** As the model wrote them, which may not be valid JSON. */
  arguments: string;
  /** Opaque data that the endpoint wants back with the call. Never shown. */
  providerData?: JsonObject;
  /** The model made it through `more_tools`. Never shown. */
  isWrapped?: true;
}

export interface ToolResultPart {
  type: "tool-result";
  callId: string;
  name: string;
  text: string;
  isError: boolean;
}

/** A picture in a user's message, or beside a tool's result. The row holds no bytes. */
export interface ImagePart {
  type: "image";
  /** Where the host keeps it. */
  file: string;
  name: string;
  mediaType: string;
}

export type Part =
  | TextPart
  | ContextPart
  | ReasoningPart
  | ToolCallPart
  | ToolResultPart
  | ImagePart;

export type Role = "user" | "assistant" | "tool";

/** `steer` is seen at the next step, `queue` after this turn, `quiet` with the next turn. */
export const INPUT_MODES = ["steer", "queue", "quiet"] as const;
export type InputMode = (typeof INPUT_MODES)[number];

/** The rows from one `seq` through another go into requests shortened to about `chars`. */
export interface Truncation {
  from: number;
  through: number;
  chars: number;
}

/** Which rows go into requests from here on. It replaces any compaction before it. */
export interface Compaction {
  /** The first row after those that are summarised, in the order in which the model read them. */
  keepFrom: number;
  /** The row whose text stands for those before `keepFrom`. */
  summarySeq: number | null;
  cuts: Truncation[];
}

/** Input that is too much for one request is sent in passes. */
export interface Pass {
  /** The input that the next request holds, of all that the model has not answered. */
  seqs: number[];
  /** How much of it waits for later passes. */
  waiting: number;
  /** Notices are sent in order, so those from this `seq` on are the ones that wait. */
  noticesWaitFrom?: number;
}

/** Why a reply ends early. It is `empty` if the model said nothing to a person who had written. */
export type Cut = "stopped" | "max-tokens" | "refusal" | "empty";

/** How a group of children stood when one of them ended, that one included. */
export interface GroupTally {
  id: string;
  size: number;
  completed: number;
  failed: number;
  cancelled: number;
}

export function endedIn({ completed, failed, cancelled }: GroupTally): number {
  return completed + failed + cancelled;
}

/** By subject, what an agent is told of the date, its person and its settings. */
export type Facts = Record<string, string>;

/** What operations record about a message. */
export interface MessageNotes {
  /** This is a notice, and the record of its delivery. */
  delivered?: { childId: string; activationId: string };
  /** What a notice's receipt says. */
  ending?: { label: string; stopReason: StopReason; activationNumber?: number };
  /** This notice is one of a group's, which people see as one receipt. */
  group?: GroupTally;
  /** This is the notice of how a workflow's replay ended. */
  replayed?: { callId: string; status: WorkflowEnding };
  /** With this, a person started the run over rows that has this `callId`. */
  rowsRun?: string;
  /** This is the notice of how a run over rows ended. */
  rowsEnded?: { callId: string; status: WorkflowEnding };
  /** This is a child's task. */
  task?: true;
  /** This says that a person gave the child the result of this trial. */
  adopted?: { trialId: string };
  /** This tells the agent these facts, and calls for no answer. */
  facts?: Facts;
  /** This answer of `more_tools` describes the tool of this name. */
  described?: string;
  /** People said this to each other. The agent reads it, but owes it no answer. */
  talk?: true;
  /** What a person brought with this. */
  attachments?: Attachment[];
  /** The files that this reply names. On a notice or an answer of `final_output`, the result's. */
  files?: ShownFile[];
  /** What of this reply, or of the result that this refuses, could not be shown. */
  faults?: ReplyFault[];
  /** This tells the model the faults of its last reply. */
  toldFaults?: "to-mend" | "to-note";
  /** A person asks for a call of `workflow` with these arguments. */
  workflowCall?: string;
  cut?: Cut;
  /** This tells the model that a person wants an answer in place of its empty reply. */
  askedAgain?: true;
  /** Skein wrote this on the model's behalf. */
  synthetic?: true;
  /** A person approved, refused or answered the call that this answers. */
  answered?: { allow: boolean; by: string };
  /** This is the opening of a tool's answer, which is stored whole. */
  output?: { chars: number };
  /** What the call that this answers did to a file. */
  change?: FileChange;
  /** This row is a summary, or marks where input was shortened or a pass began. */
  compaction?: Compaction;
  pass?: Pass;
  /** Nothing was wrong with this `final_output` call, but input or children must come first. */
  postponed?: "input" | "children";
  /** This refusal of `final_output` parks the child until its own children report. */
  parked?: true;
  /** This answers a `final_output` call whose result stands once the recipe's checks pass. */
  submitted?: true;
  /** Which of a recipe's commands this runs or answers. The model does not see it. */
  check?: number | "on_failure";
  /** The shell command that this answers ran and failed. Any other error kept it from running. */
  commandFailed?: true;
  /** This tells the model that a check failed, or that none will be tried again. */
  retried?: true;
  gaveUp?: true;
  /** This reminds a chat of the result that its recipe asks for. */
  reminded?: true;
  /** This refuses a chat's result, which broke its recipe's schema. */
  rejected?: true;
}

/** What a message says and who may see it, whether in an inbox or in a conversation. */
export interface MessageContent {
  id: string;
  role: Role;
  parts: Part[];
  author: Author;
  userVisible: boolean;
  agentVisible: boolean;
  notes: MessageNotes;
  createdAt: number;
}

/** A message as the API serves it. */
export interface Message extends MessageContent {
  text: string;
  /** Its place in the conversation, from 1; null while it is pending. */
  seq: number | null;
  /** Accepted and stored, but not yet shown to the model. */
  pending: boolean;
  /** Only while it is pending. */
  mode?: InputMode;
  /** What the model call behind a reply used. */
  usage?: CallUsage;
}

/** `people` is the default. `all` is what the page draws: it adds the notices, for receipts. */
export const MESSAGE_VIEWS = ["people", "agent", "all"] as const;
export type MessageView = (typeof MESSAGE_VIEWS)[number];

export interface MessagePage {
  messages: Message[];
  next: string | null;
}

/** It tells an agent how a child, the replay of a workflow or a run over rows ended. */
export function isNotice({ delivered, replayed, rowsEnded }: MessageNotes): boolean {
  return (delivered ?? replayed ?? rowsEnded) !== undefined;
}

/** Everything in the parts that is not reasoning, a call or an image. */
export function textOf(parts: readonly Part[]): string {
  return parts
    .flatMap((part) => ("text" in part && part.type !== "reasoning" ? [part.text] : []))
    .join("\n\n");
}

export function toolCallsOf(parts: readonly (Part | { type: "notice" })[]): ToolCallPart[] {
  return parts.filter((part) => part.type === "tool-call");
}

/** Undefined if they are not JSON. Models often send nothing for a call without arguments. */
export function argumentsOf(call: ToolCallPart): Json | undefined {
  return parseJson(call.arguments.trim() || "{}");
}

/** The ids and keys that Skein chooses begin with this, and no caller's may. */
export const RESERVED_ID_PREFIX = "skein:";
