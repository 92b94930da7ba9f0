import { and, eq, type SQL } from "drizzle-orm";
import type { Audit } from "@/lib/access/audit";
import { authorize } from "@/lib/access/policy";
import { runQuery, type Database, type BatchQuery } from "@/lib/db/connection";
import { identities, users } from "@/lib/db/schema/accounts";
import type { Person, Principal, TeamRole } from "@/lib/domain/principal";
import type { Clock } from "@/lib/util/clock";
import type { Log } from "@/lib/util/log";
import { Problem } from "@/lib/util/problem";
import { SerialQueue } from "@/lib/util/serial-queue";
import { createAuth, type Auth, type AuthSettings } from "./auth";
import { GuessLimiter } from "./guess-limiter";

export interface AccountStoreSettings extends AuthSettings {
  clock: Clock;
  newId: () => string;
  audit: Audit;
  log: Log;
  /** Awaited whenever someone may have lost a right, before the change is reported as done. */
  onRightsLost: () => Promise<void>;
}

export type User = typeof users.$inferSelect;

/** One way to sign in: a password's hash, or a subject at an OIDC issuer. */
export interface Identity {
  providerId: string;
  accountId: string;
  password?: string;
}

export interface NewUser {
  name: string;
  email: string;
  role: TeamRole;
  identity: Identity;
  /** For the audit log: what let them in. */
  by: string;
}

export interface SignedIn {
  person: Person;
  /** Response headers that set the cookie. */
  headers: Headers;
}

export function personOf({ id, name, role, isFirstAdmin }: Omit<Person, "kind">): Person {
  return { kind: "person", id, name, role, isFirstAdmin };
}

/** Stores the team's accounts, and provides the lock under which they are changed. */
export class AccountStore {
  readonly auth: Auth;
  readonly database: Database;
  readonly audit: Audit;
  readonly clock: Clock;
  readonly passwordGuesses: GuessLimiter;
  readonly tokenGuesses: GuessLimiter;
  private readonly lock = new SerialQueue();

  constructor(readonly settings: AccountStoreSettings) {
    this.auth = createAuth(settings);
    this.database = settings.database;
    this.audit = settings.audit;
    this.clock = settings.clock;
    this.passwordGuesses = new GuessLimiter(settings.clock);
    this.tokenGuesses = new GuessLimiter(settings.clock);
  }

  /** One process owns the database, so an in-memory lock makes a check and its write atomic. */
  withLock<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.lock.run(work);
  }

  /** Checks the role again under the lock, so that two admins cannot remove each other. */
  withAdminLock<Result>(principal: Principal, work: () => Promise<Result>): Promise<Result> {
    return this.withLock(async () => {
      const current =
        principal.kind === "person" ? personOf(await this.currentUser(principal)) : principal;
      authorize(current, { action: "manage-people" });
      return work();
    });
  }

  /** The principal's own account, as it is now. */
  async currentUser(principal: Principal): Promise<User> {
    if (principal.kind !== "person") throw new Problem(403, "Only a person has an account.");
    const user = await this.find(eq(users.id, principal.id));
    if (!user) throw new Problem(401, "This account has been removed.");
    return user;
  }

  async find(condition?: SQL): Promise<User | undefined> {
    const query = this.database.select().from(users).where(condition);
    return (await runQuery(query.orderBy(users.createdAt).limit(1)))[0];
  }

  async identityOf(
    userId: string,
    providerId: string,
  ): Promise<typeof identities.$inferSelect | undefined> {
    const own = and(eq(identities.userId, userId), eq(identities.providerId, providerId));
    return (await this.database.select().from(identities).where(own))[0];
  }

  /** Stores the writes atomically. */
  async commit(first: BatchQuery, ...rest: BatchQuery[]): Promise<void> {
    await runQuery(this.database.batch([first, ...rest]));
  }

  /** Call this inside `withLock`. It stores the account with `alongside`, and signs it in. */
  async createUser(
    { name, email, role, identity, by }: NewUser,
    ...alongside: BatchQuery[]
  ): Promise<SignedIn> {
    if (await this.find(eq(users.email, email))) {
      throw new Problem(409, `${email} already has an account. Sign in, or use another email.`);
    }
    const isFirstAdmin = role === "admin" && !(await this.find(eq(users.isFirstAdmin, true)));
    const user = { ...this.newRow(), name, email, role, isFirstAdmin, emailVerified: false };
    await this.commit(
      this.database.insert(users).values(user),
      this.addIdentity(user.id, identity),
      this.audit.insertEntry(user, {
        action: "person.joined",
        target: email,
        detail: `${role}, by ${by}`,
      }),
      ...alongside,
    );
    return this.signIn(user);
  }

  addIdentity(userId: string, identity: Identity): BatchQuery {
    return this.database.insert(identities).values({ ...this.newRow(), ...identity, userId });
  }

  async signIn(user: Omit<Person, "kind">): Promise<SignedIn> {
    const body = { userId: user.id };
    const { headers } = await runQuery(this.auth.api.startSignIn({ body, returnHeaders: true }));
    return { person: personOf(user), headers };
  }

  private newRow(): Pick<User, "id" | "createdAt" | "updatedAt"> {
    const now = new Date(this.clock.now());
    return { id: this.settings.newId(), createdAt: now, updatedAt: now };
  }
}
