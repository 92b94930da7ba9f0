import type { Versioned } from "./resource";

/** Only calls with a known price add dollars. Tokens are all input, cached or not, and output. */
export interface Amount {
  usd: number;
  tokens: number;
}

/** A ceiling on spending, which is reached as soon as either of its measures is. */
export interface Cap {
  /** A measure that is absent has no ceiling. */
  limit: Partial<Amount>;
  spent: Amount;
  /** When `spent` starts again from zero: the next midnight in UTC, or the next month's first. */
  resetsAt: number;
}

/** What the chats that one person owns may spend in a day. */
export interface PersonCap extends Cap, Versioned {
  id: string;
  name: string;
  limit: Amount;
  /** The measures that an admin has set. The others are the server's defaults. */
  override: Partial<Amount> | null;
}

/** What all chats together may spend in a month. */
export interface TeamCap extends Cap, Versioned {}

export interface CapList {
  defaults: Amount;
  /** An admin gets everyone who can spend, and anyone else only themselves. */
  people: PersonCap[];
  /** Null unless the reader is an admin. */
  team: TeamCap | null;
}
