import type { JsonObject } from "@/lib/util/json";
import type { ImagePart, Part, Role } from "./message";
import type { Effort } from "./session";
import type { CallUsage } from "./usage";

// A step is named by the place of the message that it gave, or was to give.

export const LATEST_STEP = "latest";

export function lostStepId(seq: number): string {
  return `${seq}-lost`;
}

/** One model call. A `lost` one failed or was stopped, perhaps several times, and stored no reply. */
export interface StepHeader {
  id: string;
  /** Among its session's steps, from 1. */
  number: number;
  kind: "reply" | "summary" | "lost";
  startedAt: number;
  endedAt: number;
  usage: CallUsage | null;
}

export type InspectedPart = Exclude<Part, ImagePart> | Omit<ImagePart, "file">;

/** What sets a message apart. `hidden` is one that the conversation on the page does not show. */
export type MessageTrait = "notice" | "summary" | "hidden" | "shortened" | "inherited";

export interface InspectedMessage {
  role: Role;
  /** Null for one that was made up for the request alone. */
  seq: number | null;
  /** The person or agent who wrote it. */
  author: string | null;
  parts: InspectedPart[];
  traits: MessageTrait[];
  /** The request before did not hold it, or not in these words. */
  isNew: boolean;
}

export interface InspectedRequest {
  model: string;
  effort?: Effort;
  temperature?: number;
  webSearch?: boolean;
  system: string;
  tools: { name: string; description: string; parameters: JsonObject }[];
  messages: InspectedMessage[];
}

export type ProfilePart = "model" | "settings" | "system" | "tools";

/** How a request differs from that of the reply before. A fork or a branch inherits that reply. */
export interface StepChanges {
  isAgainstInherited: boolean;
  changed: ProfilePart[];
  /** How many messages both begin with. */
  sharedMessages: number;
  /** How many of the earlier request's are gone, or in other words. */
  droppedMessages: number;
}

/** A step, with its request as it was sent. */
export interface InspectedStep extends StepHeader {
  request: InspectedRequest;
  /** Null for a first step, and for a summary, whose request stands alone. */
  changes: StepChanges | null;
  reply: InspectedPart[];
  /** Of the last attempt alone, without waits for a rate limit or a retry. */
  latencyMs: number;
  /** Why attempts failed, oldest first. */
  errors: string[];
}

export interface StepView {
  /** Null if the session has made no model call. */
  step: InspectedStep | null;
  /** The step among its neighbours, oldest first. */
  nearby: StepHeader[];
  count: number;
}
