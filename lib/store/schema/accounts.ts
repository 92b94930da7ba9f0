import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { TEAM_ROLES } from "../../domain/principal";

// These are better-auth's four tables, with its field names. Only `role` and `isFirstAdmin` are ours.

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
