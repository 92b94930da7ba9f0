import type { TeamRole } from "./principal";

export const MIN_PASSWORD_CHARS = 8;
export const MAX_PASSWORD_CHARS = 128;
export const MAX_NAME_CHARS = 100;
export const INVITE_DAYS = 7;
export const RESET_HOURS = 24;
export const MAX_OPEN_INVITES = 1_000;
export const MAX_KEYS_PER_PERSON = 50;

export interface Teammate {
  id: string;
  name: string;
  /** Their name, with a number if someone else has it too. After `@`, it mentions only them. */
  label: string;
  role: TeamRole;
  joinedAt: number;
  /** For admins only. */
  email?: string;
}

/** What people see of their own account. */
export interface OwnAccount {
  email: string;
  /** False for someone who has only ever used single sign-on. */
  hasPassword: boolean;
}

export interface Invite {
  id: string;
  role: TeamRole;
  invitedBy: string;
  createdAt: number;
  expiresAt: number;
}

/** Returned only once, because only the token's hash is kept. */
export interface OneTimeLink {
  id: string;
  url: string;
  token: string;
  expiresAt: number;
}

export interface ApiKey {
  id: string;
  name: string;
  ending: string;
  createdAt: number;
  lastUsedAt: number | null;
}

/** Returned only once, because only the key's hash is kept. */
export interface NewApiKey extends ApiKey {
  key: string;
}
