import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { createAuthEndpoint } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { betterAuth, type BetterAuthOptions } from "better-auth/minimal";
import { z } from "zod";
import type { Database } from "@/lib/db/connection";
import { identities, signIns, users, verifications } from "@/lib/db/schema/accounts";
import { TEAM_ROLES } from "@/lib/domain/principal";
import { required } from "@/lib/util/assert";

const SIGN_IN_SECONDS = 30 * 24 * 60 * 60;

/** Signs in someone whom we have already recognised, by whatever means. */
const startSignIn = createAuthEndpoint.serverOnly(
  { method: "POST", body: z.object({ userId: z.string() }) },
  async (call) => {
    const { internalAdapter } = call.context;
    const session = await internalAdapter.createSession(call.body.userId);
    const user = await internalAdapter.findUserById(call.body.userId);
    await setSessionCookie(call, { session, user: required(user, "the person was recognised") });
  },
);

const FIXED_OPTIONS = {
  plugins: [{ id: "skein", endpoints: { startSignIn } }],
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

/** Sign-ins and their cookies. Its own HTTP routes are never served: `Accounts` calls it directly. */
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
