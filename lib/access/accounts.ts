import { isAPIError } from "better-auth/api";
import { eq } from "drizzle-orm";
import type { Credentials, SetupRequest } from "@/lib/domain/accounts";
import type { Clock } from "@/lib/domain/clock";
import { OPERATOR, type Person, type Principal } from "@/lib/domain/principal";
import { Problem } from "@/lib/domain/problem";
import type { Database } from "@/lib/store/connection";
import { identities, users } from "@/lib/store/schema/accounts";
import { createAuth, type Auth, type AuthSettings } from "./auth";
import { SignInLimit } from "./sign-in-limit";
import { bearerTokenIn, matcherOf } from "./tokens";

export interface AccountSettings extends AuthSettings {
  clock: Clock;
  /** Bearer keys that have every right. */
  operatorKeys: string[];
  /** What the set-up link carries. It is good for nothing once the first admin exists. */
  setupToken: string;
}

export interface SignedIn {
  person: Person;
  /** To send with the answer: they set the cookie. */
  headers: Headers;
}

/** Who is asking, and how a person comes to be known. */
export class Accounts {
  private readonly auth: Auth;
  private readonly database: Database;
  private readonly signInLimit: SignInLimit;
  private readonly isOperatorKey: (key: string) => boolean;
  private readonly isSetupToken: (token: string) => boolean;
  /** One process owns the database, so taking turns here is enough to make one first admin. */
  private lastSetup: Promise<unknown> = Promise.resolve();

  constructor(settings: AccountSettings) {
    this.auth = createAuth(settings);
    this.database = settings.database;
    this.signInLimit = new SignInLimit(settings.clock);
    this.isOperatorKey = matcherOf(settings.operatorKeys);
    this.isSetupToken = matcherOf([settings.setupToken]);
  }

  /** A wrong key is nobody, whatever cookie comes with it. */
  async identify(headers: Headers): Promise<Principal | null> {
    const key = bearerTokenIn(headers);
    if (key !== null) return this.isOperatorKey(key) ? OPERATOR : null;
    if (!headers.has("cookie")) return null;
    const signIn = await this.auth.api.getSession({ headers });
    return signIn && personOf(signIn.user);
  }

  /** True for as long as nobody has a way to sign in. */
  async needsSetup(): Promise<boolean> {
    const some = await this.database.select({ id: identities.id }).from(identities).limit(1);
    return some.length === 0;
  }

  async setUp(request: SetupRequest): Promise<SignedIn> {
    const created = this.lastSetup.then(() => this.createFirstAdmin(request));
    this.lastSetup = created.catch(() => {});
    await created;
    return this.checkPassword(request);
  }

  async signIn(credentials: Credentials): Promise<SignedIn> {
    this.signInLimit.count(credentials.email);
    const signedIn = await this.checkPassword(credentials);
    this.signInLimit.forgive(credentials.email);
    return signedIn;
  }

  /** Returns the headers that clear the cookie. */
  async signOut(headers: Headers): Promise<Headers> {
    const answer = await this.auth.api.signOut({ headers, returnHeaders: true });
    // better-auth reports success even when the database refuses to forget the sign-in.
    if (await this.auth.api.getSession({ headers })) {
      throw new Problem(503, "The sign-out could not be stored. Try again.");
    }
    return answer.headers;
  }

  private async createFirstAdmin({ token, name, email, password }: SetupRequest): Promise<void> {
    if (!(await this.needsSetup())) {
      throw new Problem(403, "This server is already set up. Sign in instead.");
    }
    if (!this.isSetupToken(token)) {
      throw new Problem(403, "This set-up link is not valid. Use the one the server last printed.");
    }
    const context = await this.auth.$context;
    const hash = await context.password.hash(password);
    // Storing the password is what claims the server. A crash before that leaves only this row.
    await this.database.delete(users).where(eq(users.isFirstAdmin, true));
    const { id } = await context.internalAdapter.createUser(
      { name, email, role: "admin", isFirstAdmin: true },
      { method: "email-password" },
    );
    await context.internalAdapter.linkAccount({
      userId: id,
      providerId: "credential",
      accountId: id,
      password: hash,
    });
  }

  private async checkPassword({ email, password }: Credentials): Promise<SignedIn> {
    try {
      const { headers, response } = await this.auth.api.signInEmail({
        body: { email, password },
        returnHeaders: true,
      });
      return { person: personOf(response.user), headers };
    } catch (error) {
      if (!isAPIError(error) || error.statusCode !== 401) throw error;
      throw new Problem(401, "The email or the password is wrong.");
    }
  }
}

function personOf({ id, name, role, isFirstAdmin }: Omit<Person, "kind">): Person {
  return { kind: "person", id, name, role, isFirstAdmin };
}
