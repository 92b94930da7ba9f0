import { desc, eq, gt, lte, type SQL } from "drizzle-orm";
import type { NewAccount } from "@/lib/domain/accounts";
import { OPERATOR, type Principal, type TeamRole } from "@/lib/domain/principal";
import { Problem } from "@/lib/domain/problem";
import { INVITE_DAYS, MAX_OPEN_INVITES, type Invite, type OneTimeLink } from "@/lib/domain/team";
import { countOf } from "@/lib/domain/text";
import { invites, users } from "@/lib/store/schema/accounts";
import { newLink, opensWith } from "./one-time-links";
import { passwordIdentity } from "./passwords";
import { authorize } from "./policy";
import type { Newcomer, Roster, SignedIn } from "./roster";

/** Links that each let one person join, in the role that an admin chose. */
export class Invites {
  constructor(private readonly roster: Roster) {}

  create(principal: Principal, role: TeamRole): Promise<OneTimeLink> {
    const { roster } = this;
    const { database, audit, clock } = roster;
    return roster.asAdmin(principal, async () => {
      if (
        (await database.$count(invites, gt(invites.expiresAt, clock.now()))) >= MAX_OPEN_INVITES
      ) {
        throw new Problem(
          409,
          `${countOf(MAX_OPEN_INVITES, "invitation")} are open. Revoke some first.`,
        );
      }
      const { link, row } = newLink(roster, principal, "invite", INVITE_DAYS * 24);
      await roster.store(
        database.delete(invites).where(lte(invites.expiresAt, clock.now())),
        database.insert(invites).values({ ...row, role }),
        audit.entry(principal, { action: "invite.created", target: link.id, detail: role }),
      );
      return link;
    });
  }

  /** Those that can still be used, newest first. */
  async list(principal: Principal): Promise<Invite[]> {
    authorize(principal, { action: "manage-people" });
    return this.where(gt(invites.expiresAt, this.roster.clock.now()));
  }

  revoke(principal: Principal, id: string): Promise<void> {
    const { database, audit } = this.roster;
    return this.roster.asAdmin(principal, async () => {
      const [invite] = await this.where(eq(invites.id, id));
      if (!invite) throw new Problem(404, "There is no such invitation. It may have been used.");
      await this.roster.store(
        database.delete(invites).where(eq(invites.id, id)),
        audit.entry(principal, { action: "invite.revoked", target: id, detail: invite.role }),
      );
    });
  }

  /** Looks up the invitation without using it up. */
  async preview(token: string, headers: Headers): Promise<Invite> {
    return (await this.roster.tokenGuesses.atToken(headers, () => this.find(token))) ?? refuse();
  }

  async accept(
    token: string,
    { name, email, password }: NewAccount,
    headers: Headers,
  ): Promise<SignedIn> {
    // First, so that a stranger cannot make us hash passwords.
    await this.preview(token, headers);
    const identity = await passwordIdentity(password);
    return this.roster.inTurn(() => this.redeem(token, { name, email, identity }));
  }

  /** Call this inside `withLock`. The link is used up only if the account is stored. */
  async redeem(token: string, newcomer: Omit<Newcomer, "role" | "by">): Promise<SignedIn> {
    const { id, role, invitedBy } = (await this.find(token)) ?? refuse();
    return this.roster.admit(
      { ...newcomer, role, by: `invitation ${id} from ${invitedBy}` },
      this.roster.database.delete(invites).where(eq(invites.id, id)),
    );
  }

  async find(token: string): Promise<Invite | undefined> {
    return (await this.where(opensWith(invites, token, this.roster.clock.now())))[0];
  }

  private async where(condition: SQL | undefined): Promise<Invite[]> {
    const { id, role, createdAt, expiresAt } = invites;
    const rows = await this.roster.database
      .select({ id, role, createdAt, expiresAt, invitedBy: users.name })
      .from(invites)
      .leftJoin(users, eq(users.id, invites.creatorId))
      .where(condition)
      .orderBy(desc(createdAt));
    return rows.map((row) => ({ ...row, invitedBy: row.invitedBy ?? OPERATOR.name }));
  }
}

function refuse(): never {
  throw new Problem(
    404,
    "This invitation has been used, has expired or was revoked. Ask an admin for a new one.",
  );
}
