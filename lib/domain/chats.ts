import type { MentionPlace, NamedPerson } from "./mentions";
import type { TeamRole } from "./principal";
import type { Session, Shelf } from "./session";

/** One person's own state for a chat: where they keep it, and whether they have read it. */
export interface ChatMarks {
  shelf: Shelf;
  /** Someone else, or the agent, has written since they last looked. */
  unread: boolean;
  /** Some of what they have not read mentions them. */
  mentioned: boolean;
  /** The first such message, if its place is known. */
  mention: MentionPlace | null;
}

export type ListedChat = Session & ChatMarks;

export interface ChatPage {
  sessions: ListedChat[];
  next: string | null;
}

/** What a person's list of chats hears. After `ready`, a list that is read stays current. */
export type ChatListEvent =
  /** A change of role ends the stream, so the next one brings the new role. */
  | { type: "ready"; role: TeamRole }
  | { type: "heartbeat" }
  | { type: "chats"; changed: ListedChat[]; removed: string[] };

/** Everyone who has the session open. It is sent only while, or just after, there are several. */
export interface PresenceEvent {
  type: "presence";
  sessionId: string;
  people: NamedPerson[];
}

/** It holds for `TYPING_MS`, or until that person's message arrives. */
export interface TypingEvent {
  type: "typing";
  sessionId: string;
  person: NamedPerson;
}

export const TYPING_MS = 5_000;
