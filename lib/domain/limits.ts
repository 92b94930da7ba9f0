/** Fixed ceilings. docs/reference/limits.md says what happens at each. */
export const MAX_BODY_BYTES = 2_000_000;
/** For a route that anyone may call, since the worst JSON of 2 MB holds the thread for 0.25 s. */
export const MAX_ANONYMOUS_BODY_BYTES = 16_000;
export const MAX_MESSAGE_CHARS = 250_000;
export const MAX_ANSWER_CHARS = 8_000;
export const MAX_TITLE_CHARS = 200;
export const MAX_KEY_CHARS = 200;
export const MAX_SCHEMA_CHARS = 50_000;
export const MAX_SCHEMA_STEPS = 100_000;
export const MAX_JSON_DEPTH = 64;
/** More than any model writes at once, and at three bytes each still within a row at the edge. */
export const MAX_REPLY_CHARS = 600_000;
export const MAX_INLINE_OUTPUT_CHARS = 30_000;
export const OUTPUT_PAGE_CHARS = 20_000;
export const MAX_OUTPUT_CHARS = 5_000_000;
export const MAX_PENDING_MESSAGES = 1_000;
export const MAX_PENDING_CHARS = 5_000_000;
export const MAX_CHAT_MEMBERS = 200;
export const MAX_LINKS_PER_CHAT = 100;
export const MAX_STREAMS_PER_READER = 500;
export const MAX_CONTINUED_MESSAGES = 5_000;
export const MAX_TIMELINE_ROWS = 100_000;
export const MAX_PAGE_SIZE = 1_000;
export const MAX_PAGE_BYTES = 8_000_000;
/** A snapshot is held for as long as its viewer leaves it unread. */
export const MAX_SNAPSHOT_PAGE_BYTES = 1_000_000;
export const DEFAULT_PAGE_SIZE = 100;
export const MAX_QUERY_CHARS = 200;
export const MAX_SEARCH_HITS = 100;
export const DEFAULT_SEARCH_HITS = 20;
export const MAX_REJECTED_RESULTS = 5;
export const MAX_STANDING_ANSWERS = 200;
/** Permission requests of one external agent that wait at once. */
export const MAX_EXTERNAL_ASKS = 20;
export const MAX_REMINDERS = 2;
/** How long work waits for a model that is down, before its tree pauses. */
export const MAX_HOLD_MS = 3_600_000;
/** A model that has never answered is more likely set up wrongly than down. */
export const MAX_TRIES_WITHOUT_ANSWER = 5;
/** In a group of up to this many children, each wakes its parent. */
export const MAX_NARROW_GROUP = 4;
/** How long a wider group's results lie unread. It doubles each time that it runs out. */
export const FIRST_DEFERRAL_MS = 300_000;

export const MAX_TURN_CRASHES = 5;
/** The model calls that a person's message buys in a chat whose budget is spent. */
export const SPARE_CALLS = 3;
/** An agent that repeats a step is warned at the first of these counts, and stopped at the second. */
export const REPEATS_BEFORE_WARNING = 5;
export const MAX_REPEATS = 10;

/** Ceilings that the operator can change. */
export interface Limits {
  /** Children running at once in one tree. */
  maxRunning: number;
  /** Children running at once on the server. */
  maxRunningTotal: number;
  maxDepth: number;
  /** Children in one tree. */
  maxChildren: number;
  /** Model calls that an agent may make with no message from a person and no child's result. */
  maxSteps: number;
  resumeAttempts: number;
  budgetCalls: number;
  budgetTokens: number;
  budgetUsd: number;
  /** What one person's chats may spend in a day, unless an admin has set their cap. */
  dailyTokens: number;
  dailyUsd: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxRunning: 16,
  maxRunningTotal: 256,
  maxDepth: 3,
  // Room for two runs over 10,000 rows, with their trials.
  maxChildren: 25_000,
  maxSteps: 250,
  resumeAttempts: 5,
  budgetCalls: 5_000,
  budgetTokens: 20_000_000,
  budgetUsd: 20,
  dailyTokens: 200_000_000,
  dailyUsd: 200,
};

/** How many of a chat's latest mentions its mark can lead to. */
export const MAX_MENTION_PLACES = 50;
