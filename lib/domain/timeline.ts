import type { Delivery, Hold, OpenedBy, StopReason } from "./session";

/** An event that an agent's messages do not record, such as a wait or a failed model call. */
export type TimedEventData =
  /** It left its slot with work still to do, and later went on. */
  | { kind: "queued" | "paused" | "resumed" }
  /** It started or stopped waiting for a person. */
  | { kind: "asked" | "answered"; callId: string }
  /** Its model call started or stopped waiting for a rate limit or its next attempt. */
  | { kind: "held" | "released" }
  /** Notices in its inbox started or stopped waiting for the rest of their group. */
  | { kind: "deferred" | "deferral-ended" }
  /** One of its workflows began again, for children that a person had retried. */
  | { kind: "replayed" }
  /** It left its slot because its model was down. `cause` is null through a share link. */
  | { kind: "outage"; cause: string | null }
  | LostCall
  /** The server went away while it ran. Nothing is known of the time after `from`. */
  | { kind: "crash"; from: number }
  | { kind: "shutdown" };

/** An attempt at a model call that ended with no whole reply. */
export interface LostCall {
  kind: "call-failed" | "call-stopped";
  from: number;
  /** Null if the call was stopped, or if this is read through a share link. */
  error: string | null;
  /** Whether its request can be rebuilt, as the step that `lostStepId` names. */
  hasRequest: boolean;
}

/** `seq` is the place that the conversation's next message was to take. */
export type TimedEvent = TimedEventData & { seq: number; at: number };

/** The times of one activation. */
export interface TimedActivation {
  id: string;
  number: number;
  delivery: Delivery;
  openedBy?: OpenedBy;
  createdAt: number;
  /** When it first got a slot. */
  startedAt: number | null;
  settledAt: number | null;
  stopReason: StopReason | null;
}

/** A stored reply or summary. */
export interface TimedStep {
  seq: number;
  /** Null if Skein wrote it, and no model. */
  startedAt: number | null;
  at: number;
  isSummary: boolean;
  inputTokens: number;
  outputTokens: number;
  /** Null if the price is unknown, or if this is read through a share link. */
  cost: number | null;
  calls: { id: string; name: string }[];
  /** The activations whose notices its request was the first to hold. */
  read: string[];
}

export interface TimedToolResult {
  seq: number;
  at: number;
  callId: string;
  isError: boolean;
}

/** All that is known of when one session did what. Each list is in order of time. */
export interface Lane {
  id: string;
  /** It has no steps to show: it is an external agent, or a link does not open it. */
  isOpaque: boolean;
  /** A chat has none. */
  runs: TimedActivation[];
  steps: TimedStep[];
  answers: TimedToolResult[];
  moments: TimedEvent[];
  /** When the model call in flight began: the only time here that is not stored. */
  callingSince: number | null;
  /** Present while it waits for a model that is down. */
  hold?: Hold;
}

/**
 * Asked with `since`, it has only the lanes that may have changed, and of their steps, answers and
 * events only those from that time on.
 */
export interface Timeline {
  /** The time that it stands at, and the `since` of the next request. */
  at: number;
  lanes: Lane[];
}
