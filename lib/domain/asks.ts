import type { Actor } from "./principal";

/** What a chat lets its whole tree do, from the strictest to the loosest. */
export const APPROVAL_MODES = ["read-only", "ask", "automatic"] as const;
export type ApprovalMode = (typeof APPROVAL_MODES)[number];

export function isLooser(mode: ApprovalMode, than: ApprovalMode): boolean {
  return APPROVAL_MODES.indexOf(mode) > APPROVAL_MODES.indexOf(than);
}

/** How far an answer goes: this call, all like it in the chat, or all of its whole kind. */
export const ANSWER_REACHES = ["once", "chat", "alike"] as const;
export type AnswerReach = (typeof ANSWER_REACHES)[number];

/**
 * A set of calls that one answer can cover.
 * @public
 */
export interface AskScope {
  key: string;
  /** Such as "example.com" or "every public host". */
  label: string;
}

/** What a tool needs from a person before a call can go on. */
export interface AskRequest {
  kind: "approval" | "question";
  /** The question, or what the agent wants to do, such as "Fetch a page from example.com". */
  title: string;
  /** Exactly what is being approved, such as the command. */
  detail?: string;
  /** Answers to a question that need only a click. */
  options?: string[];
  scopes: Partial<Record<Exclude<AnswerReach, "once">, AskScope>>;
}

/** `allow` is false for a refused approval or an unanswered question. */
export interface AskAnswer {
  allow: boolean;
  /** The answer to a question, or a word on why an approval was refused. */
  text?: string;
  by: Actor;
}

/** An approval or a question that waits for a person, as the API serves it. */
export interface Ask extends AskRequest {
  id: string;
  asker: Actor;
  callId: string;
  /** For each of its scopes, how many asks in the whole tree one such answer would end now. */
  covers: Partial<Record<keyof AskRequest["scopes"], number>>;
  createdAt: number;
}

/** An answer that stands for the rest of the chat. */
export interface StandingAnswer extends AskScope {
  answer: AskAnswer;
}
