import { hashPassword, verifyPassword } from "better-auth/crypto";
import { and, eq } from "drizzle-orm";
import { runQuery, type BatchQuery } from "@/lib/db/connection";
import { apiKeys, identities, resetLinks, signIns, users } from "@/lib/db/schema/accounts";
import type { Credentials, PasswordChange } from "@/lib/domain/accounts";
import type { Principal } from "@/lib/domain/principal";
import { RESET_HOURS, type OneTimeLink } from "@/lib/domain/team";
import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import type { Identity, AccountStore, SignedIn, User } from "./account-store";
import { newOneTimeLink, matchesUnexpiredToken, revokeLinksMadeBy } from "./one-time-links";

/** better-auth's name for the provider of passwords. */
export const PASSWORD_PROVIDER = "credential";

export async function passwordIdentity(password: string): Promise<Identity> {
  return { providerId: PASSWORD_PROVIDER, accountId: "", password: await hashPassword(password) };
}

/** Signing in by password, changing one, and resetting one by a link. */
export class Passwords {
  constructor(private readonly accountStore: AccountStore) {}

  async signIn(credentials: Credentials, headers: Headers): Promise<SignedIn> {
    const signedIn = await this.withVerifiedPassword(credentials, headers, (user) =>
      this.accountStore.signIn(user),
    );
    if (!signedIn) throw new Problem(401, "The email or the password is wrong.");
    return signedIn;
  }

  /** Ends every sign-in of theirs, and their keys unless they keep them. Answers with a new sign-in. */
  async change(
    principal: Principal,
    { current, password, keepKeys = false }: PasswordChange,
    headers: Headers,
  ): Promise<SignedIn> {
    const { email } = await this.accountStore.currentUser(principal);
    const signedIn = await this.withVerifiedPassword(
      { email, password: current },
      headers,
      async (user) =>
        this.replace(user, await passwordIdentity(password), {
          action: "password.changed",
          keepKeys,
        }),
    );
    if (!signedIn) throw new Problem(403, "The current password is wrong.");
    return signedIn;
  }

  /** Replaces any earlier link of theirs. The password works until the link is used. */
  issueReset(principal: Principal, email: string): Promise<OneTimeLink> {
    const { accountStore } = this;
    const { database, audit } = accountStore;
    return accountStore.withAdminLock(principal, async () => {
      const user = await accountStore.find(eq(users.email, email));
      if (!user) throw new Problem(404, `No account has the email ${email}.`);
      const { link, row } = newOneTimeLink(accountStore, principal, "reset", RESET_HOURS);
      await accountStore.commit(
        database.delete(resetLinks).where(eq(resetLinks.userId, user.id)),
        database.insert(resetLinks).values({ ...row, userId: user.id }),
        audit.insertEntry(principal, { action: "password.reset-issued", target: email }),
      );
      return link;
    });
  }

  /** The email of the account that the token resets, without using it. */
  async previewReset(token: string, headers: Headers): Promise<string> {
    const user = await this.accountStore.tokenGuesses.tryToken(headers, () =>
      this.findUserByResetToken(token),
    );
    return (user ?? refuseReset()).email;
  }

  /** Someone else may have been in the account, so the keys and one-time links made in it end. */
  async reset(token: string, password: string, headers: Headers): Promise<SignedIn> {
    await this.previewReset(token, headers);
    const identity = await passwordIdentity(password);
    const { database } = this.accountStore;
    return this.accountStore.withLock(async () => {
      const user = (await this.findUserByResetToken(token)) ?? refuseReset();
      return this.replace(
        user,
        identity,
        { action: "password.reset", keepKeys: false },
        ...revokeLinksMadeBy(database, user.id),
      );
    });
  }

  /**
   * Hashing is slow, so it runs before the lock is taken. Under the lock, the stored hash is
   * checked to be unchanged.
   */
  private async withVerifiedPassword(
    { email, password }: Credentials,
    headers: Headers,
    work: (user: User) => Promise<SignedIn>,
  ): Promise<SignedIn | null> {
    const checked = await this.accountOf(email);
    const isRight = await this.accountStore.passwordGuesses.tryPassword(headers, email, () =>
      // An unknown email takes as long as a wrong password, so the time does not give it away.
      checked?.hash
        ? verifyPassword({ hash: checked.hash, password })
        : hashPassword(password).then(() => false),
    );
    if (!isRight) return null;
    return this.accountStore.withLock(async () => {
      const current = await this.accountOf(email);
      return current && current.hash === checked?.hash ? work(current.user) : null;
    });
  }

  private async replace(
    user: User,
    identity: Identity,
    { action, keepKeys }: { action: "password.changed" | "password.reset"; keepKeys: boolean },
    ...alongside: BatchQuery[]
  ): Promise<SignedIn> {
    const { accountStore } = this;
    const { database, audit } = accountStore;
    const ownKeys = eq(apiKeys.userId, user.id);
    const revoked = keepKeys ? 0 : await runQuery(database.$count(apiKeys, ownKeys));
    const detail = revoked > 0 ? `which revoked ${pluralize(revoked, "API key")}` : undefined;
    await accountStore.commit(
      database
        .delete(identities)
        .where(and(eq(identities.userId, user.id), eq(identities.providerId, PASSWORD_PROVIDER))),
      accountStore.addIdentity(user.id, identity),
      database.delete(signIns).where(eq(signIns.userId, user.id)),
      database.delete(resetLinks).where(eq(resetLinks.userId, user.id)),
      audit.insertEntry(user, { action, target: user.email, detail }),
      ...(keepKeys ? [] : [database.delete(apiKeys).where(ownKeys)]),
      ...alongside,
    );
    await accountStore.settings.onRightsLost();
    return accountStore.signIn(user);
  }

  private async accountOf(email: string): Promise<{ user: User; hash: string | null } | undefined> {
    const [account] = await this.accountStore.database
      .select({ user: users, hash: identities.password })
      .from(users)
      .innerJoin(identities, eq(identities.userId, users.id))
      .where(and(eq(users.email, email), eq(identities.providerId, PASSWORD_PROVIDER)));
    return account;
  }

  private async findUserByResetToken(token: string): Promise<User | undefined> {
    const { database, clock } = this.accountStore;
    const [link] = await database
      .select()
      .from(resetLinks)
      .where(matchesUnexpiredToken(resetLinks, token, clock.now()));
    return link && this.accountStore.find(eq(users.id, link.userId));
  }
}

function refuseReset(): never {
  throw new Problem(
    404,
    "This reset link has been used, has expired or was replaced. Ask an admin for a new one.",
  );
}
