import { desc, eq, gt, lte, type SQL } from "drizzle-orm";
import { authorize } from "@/lib/access/policy";
import { ResourceStore } from "@/lib/access/resource-store";
import { invites } from "@/lib/db/schema/accounts";
import type { NewAccount } from "@/lib/domain/accounts";
import { withLabels } from "@/lib/domain/mentions";
import { OPERATOR, type Principal, type TeamRole } from "@/lib/domain/principal";
import { INVITE_DAYS, MAX_OPEN_INVITES, type Invite, type OneTimeLink } from "@/lib/domain/team";
import { readTeam } from "@/lib/store/people";
import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import type { NewUser, AccountStore, SignedIn } from "./account-store";
import { newOneTimeLink, matchesUnexpiredToken } from "./one-time-links";
import { passwordIdentity } from "./passwords";

/** Links that each let one person join, in the role that an admin chose. */
export class Invites {
  private readonly rows: ResourceStore<typeof invites.$inferSelect>;

  constructor(private readonly accountStore: AccountStore) {
    this.rows = new ResourceStore(accountStore, {
      table: invites,
      noun: "invitation",
      audit: (change, { id, role }) => ({
        action: change === "deleted" ? "invite.revoked" : "invite.created",
        target: id,
        detail: role,
      }),
      limit: {
        max: MAX_OPEN_INVITES,
        refusal: `${pluralize(MAX_OPEN_INVITES, "invitation")} are open. Revoke some first.`,
      },
    });
  }

  create(principal: Principal, role: TeamRole): Promise<OneTimeLink> {
    const { accountStore } = this;
    const { database, clock } = accountStore;
    return accountStore.withAdminLock(principal, async () => {
      // Those that have expired go first, so that they do not count towards the limit.
      await accountStore.commit(
        database.delete(invites).where(lte(invites.expiresAt, clock.now())),
      );
      const { link, row } = newOneTimeLink(accountStore, principal, "invite", INVITE_DAYS * 24);
      await this.rows.create(principal, { ...row, role });
      return link;
    });
  }

  /** Those that can still be used, newest first. */
  async list(principal: Principal): Promise<Invite[]> {
    authorize(principal, { action: "manage-people" });
    return this.where(gt(invites.expiresAt, this.accountStore.clock.now()), "label");
  }

  revoke(principal: Principal, id: string): Promise<void> {
    return this.accountStore.withAdminLock(principal, () => this.rows.remove(principal, id));
  }

  /** Looks up the invitation without using it up. */
  async preview(token: string, headers: Headers): Promise<Invite> {
    return (
      (await this.accountStore.tokenGuesses.tryToken(headers, () => this.find(token))) ?? refuse()
    );
  }

  async accept(
    token: string,
    { name, email, password }: NewAccount,
    headers: Headers,
  ): Promise<SignedIn> {
    // First, so that a stranger cannot make us hash passwords.
    await this.preview(token, headers);
    const identity = await passwordIdentity(password);
    return this.accountStore.withLock(() => this.redeem(token, { name, email, identity }));
  }

  /** Call this inside `withLock`. The link is used up only if the account is stored. */
  async redeem(token: string, newUser: Omit<NewUser, "role" | "by">): Promise<SignedIn> {
    const { id, role, invitedBy } = (await this.find(token)) ?? refuse();
    return this.accountStore.createUser(
      { ...newUser, role, by: `an invitation from ${invitedBy}` },
      this.accountStore.database.delete(invites).where(eq(invites.id, id)),
    );
  }

  async find(token: string): Promise<Invite | undefined> {
    const isOpen = matchesUnexpiredToken(invites, token, this.accountStore.clock.now());
    return (await this.where(isOpen, "name"))[0];
  }

  /** A label tells namesakes apart for the team, and would mean nothing to a newcomer. */
  private async where(where: SQL | undefined, called: "name" | "label"): Promise<Invite[]> {
    const rows = await this.rows.list({ where, orderBy: desc(invites.createdAt) });
    const team = withLabels(await readTeam(this.accountStore.database));
    return rows.map(({ id, role, createdAt, expiresAt, creatorId }) => {
      const invitedBy = team.find((one) => one.id === creatorId)?.[called] ?? OPERATOR.name;
      return { id, role, createdAt, expiresAt, invitedBy };
    });
  }
}

function refuse(): never {
  throw new Problem(
    404,
    "This invitation has been used, has expired or was revoked. Ask an admin for a new one.",
  );
}
