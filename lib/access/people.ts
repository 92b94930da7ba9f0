import { and, eq, ne, sql } from "drizzle-orm";
import type { Person, Principal, TeamRole } from "@/lib/domain/principal";
import { Problem } from "@/lib/domain/problem";
import type { OwnAccount, Teammate } from "@/lib/domain/team";
import type { Write } from "@/lib/store/connection";
import { barred, identities, invites, resetLinks, users } from "@/lib/store/schema/accounts";
import { PASSWORD_PROVIDER } from "./passwords";
import { authorize, may } from "./policy";
import { personOf, type Identity, type Roster, type User } from "./roster";

/** The key of an identity in the table of removed people. An email is its own key there. */
export function barredName({
  providerId,
  accountId,
}: Pick<Identity, "providerId" | "accountId">): string {
  return `${providerId} ${accountId}`;
}

/** Who is on the team, and in which role. */
export class People {
  constructor(private readonly roster: Roster) {}

  async list(principal: Principal): Promise<Teammate[]> {
    authorize(principal, { action: "see-people" });
    const { id, name, role, email } = users;
    const showsEmails = may(principal, { action: "manage-people" });
    const rows = await this.roster.database
      .select({ id, name, role, email })
      .from(users)
      .orderBy(sql`${name} collate nocase`, users.createdAt);
    return showsEmails ? rows : rows.map((row) => ({ ...row, email: undefined }));
  }

  async ownAccount(principal: Principal): Promise<OwnAccount> {
    const { id, email } = await this.roster.self(principal);
    return { email, hasPassword: Boolean(await this.roster.identityOf(id, PASSWORD_PROVIDER)) };
  }

  rename(principal: Principal, name: string): Promise<Person> {
    const { roster } = this;
    return roster.inTurn(async () => {
      const user = await roster.self(principal);
      if (name !== user.name) {
        await roster.store(
          this.update(user, { name }),
          roster.audit.entry(user, { action: "person.renamed", target: name }),
        );
      }
      return personOf({ ...user, name });
    });
  }

  changeRole(principal: Principal, id: string, role: TeamRole): Promise<Teammate> {
    const { roster } = this;
    return roster.asAdmin(principal, async () => {
      const user = await this.get(id);
      const { name, email } = user;
      if (role !== user.role) {
        const isFirstAdmin = role === "admin" && !(await roster.find(eq(users.isFirstAdmin, true)));
        const handover = await this.handOver(user);
        const detail = `${user.role} to ${role}`;
        await roster.store(
          this.update(user, { role, isFirstAdmin }),
          roster.audit.entry(principal, { action: "person.role-changed", target: email, detail }),
          ...handover,
        );
        await roster.settings.onRightsLost();
      }
      return { id, name, role, email };
    });
  }

  /** Their sign-ins, keys and reset link go with their row. Their chats and messages stay. */
  remove(principal: Principal, id: string): Promise<void> {
    const { roster } = this;
    const { database, audit } = roster;
    return roster.asAdmin(principal, async () => {
      const user = await this.get(id);
      const handover = await this.handOver(user);
      const external = await database
        .select()
        .from(identities)
        .where(and(eq(identities.userId, id), ne(identities.providerId, PASSWORD_PROVIDER)));
      const names = [user.email, ...external.map(barredName)].map((name) => ({ name }));
      await roster.store(
        database.delete(users).where(eq(users.id, id)),
        database.insert(barred).values(names).onConflictDoNothing(),
        audit.entry(principal, { action: "person.removed", target: user.email, detail: user.role }),
        ...handover,
      );
      await roster.settings.onRightsLost();
    });
  }

  /** What must be stored when someone stops being an admin. Refuses for the last one. */
  private async handOver(user: User): Promise<Write[]> {
    if (user.role !== "admin") return [];
    const heir = await this.roster.find(and(eq(users.role, "admin"), ne(users.id, user.id)));
    if (!heir) {
      throw new Problem(409, "The team needs an admin. Make someone else an admin first.");
    }
    const { database } = this.roster;
    return [
      database.delete(invites).where(eq(invites.creatorId, user.id)),
      database.delete(resetLinks).where(eq(resetLinks.creatorId, user.id)),
      ...(user.isFirstAdmin ? [this.update(heir, { isFirstAdmin: true })] : []),
    ];
  }

  private async get(id: string): Promise<User> {
    const user = await this.roster.find(eq(users.id, id));
    if (!user) throw new Problem(404, "Nobody on the team has this id.");
    return user;
  }

  private update({ id }: User, changes: Partial<User>): Write {
    const { database, clock } = this.roster;
    const updatedAt = new Date(clock.now());
    return database
      .update(users)
      .set({ ...changes, updatedAt })
      .where(eq(users.id, id));
  }
}
