import { hashPassword, verifyPassword } from "better-auth/crypto";
import { and, eq } from "drizzle-orm";
import type { Credentials, PasswordChange } from "@/lib/domain/accounts";
import type { Principal } from "@/lib/domain/principal";
import { Problem } from "@/lib/domain/problem";
import { RESET_HOURS, type OneTimeLink } from "@/lib/domain/team";
import { identities, resetLinks, signIns, users } from "@/lib/store/schema/accounts";
import { newLink, opensWith } from "./one-time-links";
import type { Identity, Roster, SignedIn, User } from "./roster";

/** better-auth's name for the provider of passwords. */
export const PASSWORD_PROVIDER = "credential";

export async function passwordIdentity(password: string): Promise<Identity> {
  return { providerId: PASSWORD_PROVIDER, accountId: "", password: await hashPassword(password) };
}

/** Signing in by password, changing one, and resetting one by a link. */
export class Passwords {
  constructor(private readonly roster: Roster) {}

  async signIn(credentials: Credentials, headers: Headers): Promise<SignedIn> {
    const signedIn = await this.ifRight(credentials, headers, (user) => this.roster.signIn(user));
    if (!signedIn) throw new Problem(401, "The email or the password is wrong.");
    return signedIn;
  }

  /** Ends every sign-in of theirs, and answers with a new one. */
  async change(
    principal: Principal,
    { current, password }: PasswordChange,
    headers: Headers,
  ): Promise<SignedIn> {
    const { email } = await this.roster.self(principal);
    const signedIn = await this.ifRight({ email, password: current }, headers, async (user) =>
      this.replace(user, await passwordIdentity(password), "password.changed"),
    );
    if (!signedIn) throw new Problem(403, "The current password is wrong.");
    return signedIn;
  }

  /** Replaces any earlier link of theirs. The password works until the link is used. */
  issueReset(principal: Principal, email: string): Promise<OneTimeLink> {
    const { roster } = this;
    const { database, audit } = roster;
    return roster.asAdmin(principal, async () => {
      const user = await roster.find(eq(users.email, email));
      if (!user) throw new Problem(404, `No account has the email ${email}.`);
      const { link, row } = newLink(roster, principal, "reset", RESET_HOURS);
      await roster.store(
        database.delete(resetLinks).where(eq(resetLinks.userId, user.id)),
        database.insert(resetLinks).values({ ...row, userId: user.id }),
        audit.entry(principal, { action: "password.reset-issued", target: email }),
      );
      return link;
    });
  }

  /** The email of the account that the token resets, without using it. */
  async previewReset(token: string, headers: Headers): Promise<string> {
    const user = await this.roster.tokenGuesses.atToken(headers, () => this.resetBy(token));
    return (user ?? refuseReset()).email;
  }

  async reset(token: string, password: string, headers: Headers): Promise<SignedIn> {
    await this.previewReset(token, headers);
    const identity = await passwordIdentity(password);
    return this.roster.inTurn(async () =>
      this.replace((await this.resetBy(token)) ?? refuseReset(), identity, "password.reset"),
    );
  }

  /**
   * Hashing is slow, so it runs before the lock is taken. Under the lock, the stored hash is
   * checked to be unchanged.
   */
  private async ifRight(
    { email, password }: Credentials,
    headers: Headers,
    work: (user: User) => Promise<SignedIn>,
  ): Promise<SignedIn | null> {
    const checked = await this.accountOf(email);
    const isRight = await this.roster.passwordGuesses.atPassword(headers, email, () =>
      // An unknown email takes as long as a wrong password, so the time does not give it away.
      checked
        ? verifyPassword({ hash: checked.hash!, password })
        : hashPassword(password).then(() => false),
    );
    if (!isRight) return null;
    return this.roster.inTurn(async () => {
      const current = await this.accountOf(email);
      return current && current.hash === checked?.hash ? work(current.user) : null;
    });
  }

  private async replace(
    user: User,
    identity: Identity,
    action: "password.changed" | "password.reset",
  ): Promise<SignedIn> {
    const { roster } = this;
    const { database, audit } = roster;
    await roster.store(
      database
        .delete(identities)
        .where(and(eq(identities.userId, user.id), eq(identities.providerId, PASSWORD_PROVIDER))),
      roster.addIdentity(user.id, identity),
      database.delete(signIns).where(eq(signIns.userId, user.id)),
      database.delete(resetLinks).where(eq(resetLinks.userId, user.id)),
      audit.entry(user, { action, target: user.email }),
    );
    await roster.settings.onRightsLost();
    return roster.signIn(user);
  }

  private async accountOf(email: string): Promise<{ user: User; hash: string | null } | undefined> {
    const [account] = await this.roster.database
      .select({ user: users, hash: identities.password })
      .from(users)
      .innerJoin(identities, eq(identities.userId, users.id))
      .where(and(eq(users.email, email), eq(identities.providerId, PASSWORD_PROVIDER)));
    return account;
  }

  private async resetBy(token: string): Promise<User | undefined> {
    const { database, clock } = this.roster;
    const [link] = await database
      .select()
      .from(resetLinks)
      .where(opensWith(resetLinks, token, clock.now()));
    return link && this.roster.find(eq(users.id, link.userId));
  }
}

function refuseReset(): never {
  throw new Problem(
    404,
    "This reset link has been used, has expired or was replaced. Ask an admin for a new one.",
  );
}
