import type { Json } from "@/lib/util/json";
import type { ApprovalMode, Ask, StandingAnswer } from "./asks";
import type { ShownFile } from "./shown-files";
import type { Usage } from "./usage";

export type Status =
  | "idle"
  | "queued"
  | "running"
  | "waiting"
  | "paused"
  | "completed"
  | "failed"
  | "cancelled";

export type StopReason =
  | "completed"
  | "cancelled"
  | "max-tokens"
  | "max-steps"
  | "refusal"
  | "error"
  | "interrupted";

/** The status in which an ending leaves a child. */
export function statusAfter(stopReason: StopReason | null): "completed" | "cancelled" | "failed" {
  return stopReason === "completed" || stopReason === "cancelled" ? stopReason : "failed";
}

export const EXECUTIONS = ["background", "foreground"] as const;
export type Execution = (typeof EXECUTIONS)[number];

export const DELIVERIES = ["parent", "caller"] as const;
export type Delivery = (typeof DELIVERIES)[number];

/** Whether each child of a group wakes its parent, or the group wakes it as a whole. */
export const WAKE_MODES = ["each", "all"] as const;
export type WakeMode = (typeof WAKE_MODES)[number];

/**
 * A person's Retry opened the run, or it is to read the outcomes of retries beneath it, or it holds
 * the result of a trial that a person adopted.
 */
export type OpenedBy = "retry" | "climb" | "adoption";

export const VISIBILITIES = ["private", "team"] as const;
export type Visibility = (typeof VISIBILITIES)[number];

/** When a chat's agent answers: to every message, or only to those that hold `@agent`. */
export const ANSWER_MODES = ["always", "mentioned"] as const;
export type AnswerMode = (typeof ANSWER_MODES)[number];

/** Where one person keeps a chat in their list. */
export const SHELVES = ["pinned", "recent", "archived"] as const;
export type Shelf = (typeof SHELVES)[number];

/** How hard a model reasons. Without one, it does what its maker chose. */
export const EFFORTS = ["low", "medium", "high"] as const;
export type Effort = (typeof EFFORTS)[number];

/** Why work rests until a person writes or resumes, or a cap lifts, with a sentence that says so. */
export interface Pause {
  reason: "stopped" | "error" | "budget" | "cap" | "outage";
  message: string;
  /** Only for a cap: when work goes on by itself. A share link is not told. */
  liftsAt?: number;
}

/** A wait for a model that is down. It ends by itself once the model answers. */
export interface Hold {
  /** The model's latest failure. Null if this is read through a share link. */
  cause: string | null;
  since: number;
  nextTryAt: number;
}

/** Notices have arrived that the agent will read once the rest of their group has ended. */
export interface Deferral {
  since: number;
  /** When it reads them at the latest, unless it is paused or waits for a person. */
  dueAt: number;
}

/** A chat or a child, as the API serves it. */
export interface Session {
  id: string;
  parentId: string | null;
  rootId: string;
  /** A child's title is its label. */
  title: string;
  status: Status;
  /** Work is under way here or in a descendant. */
  busy: boolean;
  /** Set exactly when the status is `paused`. */
  pause: Pause | null;
  /** Present while this session, or else a descendant, waits for a model that is down. */
  hold?: Hold;
  /** Present while notices in its inbox wait for the rest of their group. */
  deferral?: Deferral;
  /** Why a chat's turn failed, or why a child did not complete. */
  error: string | null;
  /** Null until a model is connected. */
  model: string | null;
  effort: Effort | null;
  /** The title of the recipe that it runs, if it runs one. */
  recipe?: string;
  /** Present if it is a trial, or works for one. `of` is the child that is tried again. */
  trial?: { id: string; of: string; state: TrialState };
  /** How the children that this session's agent starts are run. */
  delegation: Execution;
  /** The chat's, which binds its whole tree. */
  approvals: ApprovalMode;
  standingAnswers: StandingAnswer[];
  /** How many approvals and questions wait in the whole tree. */
  openAsks: number;
  /** The oldest of those that come from this session or a descendant. */
  asks: Ask[];
  /** How many more of those wait. */
  unlistedAsks: number;
  /** This and the next three are the chat's, for a child too. */
  ownerId: string;
  visibility: Visibility;
  /** The people who may read it besides its owner, even while it is `private`. */
  memberIds: string[];
  answers: AnswerMode;
  usage: Usage;
  /** Its own usage and that of every descendant. */
  treeUsage: Usage;
  createdAt: number;
  updatedAt: number;
}

/** Someone besides its owner may read it. */
export function isShared(chat: Pick<Session, "visibility" | "memberIds">): boolean {
  return chat.visibility === "team" || chat.memberIds.length > 0;
}

/** An attempt that the server's death or shutdown cut short. Only a crash spends a retry. */
export interface InterruptedAttempt {
  stopReason: "interrupted";
  cause: "crash" | "shutdown";
  at: number;
}

/** A trial that is adopted or discarded takes no more work. */
export type TrialState = "open" | "adopted" | "discarded";

/** What a child's card says of one of its trials. */
export interface TrialSummary {
  id: string;
  status: Status;
  state: TrialState;
  /** Model calls so far, with those of its descendants. */
  steps: number;
}

/** What an agent is doing now. */
export interface Activity {
  /** In Skein's own words, such as "Using a tool". */
  label: string;
  /** An error, or what a program is running. No link shows it. */
  detail?: string;
  retrying?: true;
}

/** What changes on a card while its child streams. */
export interface CardProgress {
  id: string;
  /** What it is doing now, such as "Calling list_agents"; null once it has ended. */
  activity: string | null;
  /** It waits to try a failed model call again. */
  retrying?: true;
  /** The end of its latest text. */
  tail: string;
}

/** A child's latest activation, with its result shortened for display. */
export interface Card extends CardProgress {
  parentId: string;
  activationId: string;
  /** 1 for the first activation; each continuation or retry adds one. */
  activationNumber: number;
  openedBy?: OpenedBy;
  /** Order of creation within the tree. */
  position: number;
  /** The `delegate` call that started it, if one did. */
  callId: string | null;
  /** The length of the parent's conversation when it was started. */
  afterSeq: number;
  label: string;
  provider: string;
  mode: "local" | "external";
  execution: Execution;
  delivery: Delivery;
  model: string | null;
  status: Status;
  /** Present while it waits for a model that is down. Its status is then `queued`. */
  hold?: Hold;
  /** Present while notices of its own children wait for the rest of their group. */
  deferral?: Deferral;
  stopReason: StopReason | null;
  /** Why it failed, or who cancelled it. */
  error: string | null;
  /** The opening of the result: its summary, or else its JSON. */
  preview: {
    format: "markdown" | "json";
    text: string;
    shortened: boolean;
    files?: ShownFile[];
  } | null;
  /** Results that its schema refused. */
  rejectedResults: number;
  /** Earlier attempts at this activation, oldest first. */
  attempts: InterruptedAttempt[];
  /** When it last joined the queue, which is served in this order and then by `position`. */
  queuedAt: number;
  /** Time at work is `workedMs`, plus the time from `workingSince` while that is set. */
  workedMs: number;
  workingSince: number | null;
  usage: Usage;
  createdAt: number;
  /** Present while it has trials that are not discarded. No link shows them. */
  trials?: TrialSummary[];
}

/** A child as the API serves it. */
export interface Child extends Card {
  result: Json;
}
