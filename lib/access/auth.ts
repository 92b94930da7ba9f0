import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { betterAuth, type BetterAuthOptions } from "better-auth/minimal";
import { MAX_PASSWORD_CHARS } from "@/lib/domain/accounts";
import { TEAM_ROLES } from "@/lib/domain/principal";
import type { Database } from "@/lib/store/connection";
import { identities, signIns, users, verifications } from "@/lib/store/schema/accounts";

const SIGN_IN_SECONDS = 30 * 24 * 60 * 60;

const FIXED_OPTIONS = {
  emailAndPassword: { enabled: true, disableSignUp: true, maxPasswordLength: MAX_PASSWORD_CHARS },
  user: {
    additionalFields: {
      role: { type: [...TEAM_ROLES], required: true, input: false },
      isFirstAdmin: { type: "boolean", required: true, input: false },
    },
  },
  // Without refreshing, telling who asks is a read, which a page can do while it renders.
  session: { expiresIn: SIGN_IN_SECONDS, disableSessionRefresh: true },
  // Its errors quote queries with their values. They reach our own log without them.
  logger: { disabled: true },
  telemetry: { enabled: false },
} satisfies BetterAuthOptions;

export interface AuthSettings {
  database: Database;
  secret: string;
  /** The public address. Cookies are Secure if it is https. */
  url: string;
}

type Options = typeof FIXED_OPTIONS & Omit<BetterAuthOptions, keyof typeof FIXED_OPTIONS>;

export type Auth = ReturnType<typeof betterAuth<Options>>;

/** Passwords and cookies. Its own HTTP routes are never served: `Accounts` calls it directly. */
export function createAuth({ database, secret, url }: AuthSettings): Auth {
  return betterAuth<Options>({
    ...FIXED_OPTIONS,
    secret,
    baseURL: url,
    database: drizzleAdapter(database, {
      provider: "sqlite",
      schema: { user: users, account: identities, session: signIns, verification: verifications },
      transaction: false,
    }),
    advanced: { cookiePrefix: "skein", useSecureCookies: url.startsWith("https:") },
  });
}
