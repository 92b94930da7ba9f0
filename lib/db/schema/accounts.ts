import { index, integer, sqliteTable, text, unique } from "drizzle-orm/sqlite-core";
import type { AuditAction } from "../../domain/audit";
import { TEAM_ROLES } from "../../domain/principal";
import { resourceColumns } from "./resource";

// The first four tables are better-auth's, with its field names, plus `role` and `isFirstAdmin`.

const AS_DATE = { mode: "timestamp_ms" } as const;

const stamped = {
  id: text("id").primaryKey(),
  createdAt: integer("created_at", AS_DATE).notNull(),
  updatedAt: integer("updated_at", AS_DATE).notNull(),
};

export const users = sqliteTable("users", {
  ...stamped,
  name: text("name").notNull(),
  email: text("email").notNull().unique(),
  emailVerified: integer("email_verified", { mode: "boolean" }).notNull(),
  image: text("image"),
  role: text("role", { enum: TEAM_ROLES }).notNull(),
  isFirstAdmin: integer("is_first_admin", { mode: "boolean" }).notNull(),
});

const ofUser = {
  userId: text("user_id")
    .notNull()
    .references(() => users.id, { onDelete: "cascade" }),
};

/** The ways in which a user can sign in, such as a password. */
export const identities = sqliteTable(
  "identities",
  {
    ...stamped,
    ...ofUser,
    providerId: text("provider_id").notNull(),
    accountId: text("account_id").notNull(),
    password: text("password"),
    accessToken: text("access_token"),
    refreshToken: text("refresh_token"),
    idToken: text("id_token"),
    accessTokenExpiresAt: integer("access_token_expires_at", AS_DATE),
    refreshTokenExpiresAt: integer("refresh_token_expires_at", AS_DATE),
    scope: text("scope"),
  },
  (table) => [index("identities_by_user").on(table.userId)],
);

/** A signed-in browser. */
export const signIns = sqliteTable(
  "sign_ins",
  {
    ...stamped,
    ...ofUser,
    token: text("token").notNull().unique(),
    expiresAt: integer("expires_at", AS_DATE).notNull(),
    ipAddress: text("ip_address"),
    userAgent: text("user_agent"),
  },
  (table) => [index("sign_ins_by_user").on(table.userId)],
);

export const verifications = sqliteTable(
  "verifications",
  {
    ...stamped,
    identifier: text("identifier").notNull(),
    value: text("value").notNull(),
    expiresAt: integer("expires_at", AS_DATE).notNull(),
  },
  (table) => [index("verifications_by_identifier").on(table.identifier)],
);

/** Something that a token stands for. The token itself is never stored. */
const withToken = {
  id: text("id").primaryKey(),
  tokenHash: text("token_hash").notNull(),
  createdAt: integer("created_at").notNull(),
};

/** A link that an admin hands out. Using it deletes its row. */
const oneTimeLink = {
  ...withToken,
  /** A person's id, or the operator's. */
  creatorId: text("creator_id").notNull(),
  expiresAt: integer("expires_at").notNull(),
};

export const invites = sqliteTable(
  "invites",
  {
    ...oneTimeLink,
    ...resourceColumns,
    role: text("role", { enum: TEAM_ROLES }).notNull(),
  },
  (table) => [unique().on(table.tokenHash)],
);

export const resetLinks = sqliteTable("reset_links", { ...oneTimeLink, ...ofUser }, (table) => [
  unique().on(table.tokenHash),
]);

export const apiKeys = sqliteTable(
  "api_keys",
  {
    ...withToken,
    ...resourceColumns,
    ...ofUser,
    name: text("name").notNull(),
    /** Its last characters, by which people tell their keys apart. */
    ending: text("ending").notNull(),
    lastUsedAt: integer("last_used_at"),
  },
  (table) => [unique().on(table.tokenHash)],
);

/** The emails and identities of removed people, which an allowed domain does not let back in. */
export const barredIdentities = sqliteTable("barred", { name: text("name").primaryKey() });

/** Only ever appended to. Names are copied in, so that an entry outlives whom it names. */
export const auditLog = sqliteTable("audit_log", {
  seq: integer("seq").primaryKey(),
  at: integer("at").notNull(),
  actorId: text("actor_id").notNull(),
  actorName: text("actor_name").notNull(),
  action: text("action").$type<AuditAction>().notNull(),
  target: text("target").notNull(),
  detail: text("detail"),
});
