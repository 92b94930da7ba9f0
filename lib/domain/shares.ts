import { z } from "zod";
import { MAX_SHARED_FILES, type FileSnapshot } from "./files";
import type { Principal } from "./principal";
import type { Versioned } from "./resource";
import { expectedVersion } from "./resource-requests";

const AUDIENCES = ["team", "public"] as const;
export type Audience = (typeof AUDIENCES)[number];

const DETAILS = ["conversation", "full"] as const;
export type ShareDetail = (typeof DETAILS)[number];

/** What a link shows, to whom, and for how long. None of it ever changes. */
export interface LinkTerms {
  id: string;
  /** The link reaches this session and its descendants. */
  sessionId: string;
  audience: Audience;
  detail: ShareDetail;
  /** Without them, it reaches that session alone, and its children are cards that do not open. */
  childTranscripts: boolean;
  /** It shows the comments on the steps that it shows. */
  comments: boolean;
  /** Null for a live link. */
  frozenAt: number | null;
  expiresAt: number | null;
  /** The paths of the files that it serves. */
  files: string[];
}

/** Whoever holds a link that works. */
export interface LinkHolder extends LinkTerms {
  kind: "link";
}

/** Anyone who may ask to read a session. */
export type Reader = Principal | LinkHolder;

/** Why a link that has not been revoked does not work. */
export type LinkLapseReason = "expired" | "public-links-off" | "creator-lost-right";

/** The same for every cause, so that it tells a stranger nothing. */
export const DEAD_LINK_MESSAGE =
  "This link does not work. Its token may have expired, or been revoked or suspended.";

/** A link as its chat's owner sees it. */
export interface Share extends LinkTerms {
  url: string;
  token: string;
  /** Of the session that it shares. */
  title: string;
  live: boolean;
  createdAt: number;
  lapse: LinkLapseReason | null;
}

export const sharingSettings = z.strictObject({
  publicLinks: z.boolean(),
  version: expectedVersion,
});
export type SharingSettingsInput = z.infer<typeof sharingSettings>;

export interface SharingSettings extends Versioned {
  publicLinks: boolean;
}

export interface ShareList extends Pick<SharingSettings, "publicLinks"> {
  shares: Share[];
  /** The files that replies and results show, each in its newest version and the newest first. */
  shownFiles: FileSnapshot[];
  /** The server's public address, with which every link begins. */
  address: string;
  /** The session or a descendant has a run over rows, whose cells are in its children's tasks. */
  hasRowsRun: boolean;
}

const timestamp = z.union(
  [z.int().max(8e15), z.iso.datetime({ offset: true }).transform(Date.parse)],
  "must be an ISO 8601 time with a zone, or milliseconds since 1970",
);

export const newShare = z.strictObject({
  audience: z.enum(AUDIENCES).default("team"),
  detail: z.enum(DETAILS).default("conversation"),
  childTranscripts: z.boolean().default(true),
  comments: z.boolean().default(false),
  live: z.boolean().default(true),
  expiresAt: timestamp.nullable().default(null),
  files: z.array(z.string()).max(MAX_SHARED_FILES).optional(),
});
export type NewShare = z.output<typeof newShare>;

/** Without `sessionId`, it is the shared session that is continued. */
export const continueShareRequest = z.strictObject({
  token: z.string(),
  sessionId: z.string().optional(),
});
