import type { PresenceEvent, TypingEvent } from "./chats";
import type { Thread } from "./comments";
import type { Message } from "./message";
import type { Card, CardProgress, Session } from "./session";
import type { WorkflowCard } from "./workflows";

/** The model call in flight. It is never stored: the whole reply replaces it. */
export interface Draft {
  text: string;
  reasoning: string;
  /** Such as "Thinking", or why and when a failed call is tried again. */
  activity: string;
}

/** The first event of every connection. It replaces whatever the viewer knew. */
export interface SnapshotEvent {
  type: "snapshot";
  sessionId: string;
  /** The server's time, so that timers do not depend on the viewer's clock. */
  now: number;
  session: Session;
  /** From the chat down to the parent. */
  ancestors: { id: string; title: string }[];
  /** The newest page of the `all` view, without pending input. */
  messages: Message[];
  /** The `before` of the page that precedes it. */
  next: string | null;
  pending: Message[];
  draft: Draft | null;
  /** Every descendant, and the session itself if it is a child, in order of creation. */
  cards: Card[];
  /** The session's own, oldest first. */
  workflows: WorkflowCard[];
  /** The comments on its steps and on its descendants', oldest first. */
  threads: Thread[];
}

/** All that changed since the event before. Applied as a whole, in the order of these fields. */
export interface UpdateEvent {
  type: "update";
  sessionId: string;
  session?: Session;
  /** Replaces them, when one has been renamed. */
  ancestors?: SnapshotEvent["ancestors"];
  /** Appended to the conversation. */
  messages?: Message[];
  /** Replace messages sent before: a link learns a call's arguments once they are the result. */
  revised?: Message[];
  /** Ids of input that has left the inbox. */
  pendingRemoved?: string[];
  pendingAdded?: Message[];
  /** Replaces the draft. */
  draft?: Draft | null;
  /** Appended to the draft's text and reasoning; replaces its activity. */
  delta?: Draft;
  /** New or replaced. */
  cards?: Card[];
  progress?: CardProgress[];
  /** New or replaced. */
  workflows?: WorkflowCard[];
  /** Ids of threads whose last comment was deleted. */
  threadsRemoved?: string[];
  /** New or replaced. */
  threads?: Thread[];
}

/**
 * The chat was deleted. The stream ends after it.
 * @public
 */
export interface DeletedEvent {
  type: "deleted";
  sessionId: string;
}

/**
 * Sent every `HEARTBEAT_MS`, so that proxies keep the stream and viewers notice a dead one.
 * @public
 */
export interface HeartbeatEvent {
  type: "heartbeat";
  sessionId: string;
}

export const HEARTBEAT_MS = 10_000;

export type LiveEvent =
  | SnapshotEvent
  | UpdateEvent
  | DeletedEvent
  | HeartbeatEvent
  | PresenceEvent
  | TypingEvent;
