import { and, eq, ne } from "drizzle-orm";
import { authorize, may } from "@/lib/access/policy";
import type { BatchQuery } from "@/lib/db/connection";
import { barredIdentities, identities, users } from "@/lib/db/schema/accounts";
import { withLabels } from "@/lib/domain/mentions";
import { OPERATOR, type Person, type Principal, type TeamRole } from "@/lib/domain/principal";
import type { OwnAccount, Teammate } from "@/lib/domain/team";
import { JOINING_ORDER } from "@/lib/store/people";
import { required } from "@/lib/util/assert";
import { Problem } from "@/lib/util/problem";
import { personOf, type Identity, type AccountStore, type User } from "./account-store";
import { revokeLinksMadeBy } from "./one-time-links";
import { PASSWORD_PROVIDER } from "./passwords";

/** The key of an identity in the table of removed people. An email is its own key there. */
export function barredIdentityKey({
  providerId,
  accountId,
}: Pick<Identity, "providerId" | "accountId">): string {
  return `${providerId} ${accountId}`;
}

/** Who is on the team, and in which role. */
export class People {
  constructor(
    private readonly accountStore: AccountStore,
    private readonly onRemoved: () => Promise<void>,
  ) {}

  async list(principal: Principal): Promise<Teammate[]> {
    authorize(principal, { action: "see-people" });
    const showsEmails = may(principal, { action: "manage-people" });
    const rows = (await this.read()).toSorted((a, b) =>
      a.name.localeCompare(b.name, "en", { sensitivity: "accent" }),
    );
    return showsEmails ? rows : rows.map((row) => ({ ...row, email: undefined }));
  }

  async exists(id: string): Promise<boolean> {
    return id === OPERATOR.id || Boolean(await this.accountStore.find(eq(users.id, id)));
  }

  async ownAccount(principal: Principal): Promise<OwnAccount> {
    const { id, email } = await this.accountStore.currentUser(principal);
    return {
      email,
      hasPassword: Boolean(await this.accountStore.identityOf(id, PASSWORD_PROVIDER)),
    };
  }

  rename(principal: Principal, name: string): Promise<Person> {
    const { accountStore } = this;
    return accountStore.withLock(async () => {
      const user = await accountStore.currentUser(principal);
      if (name !== user.name) {
        await accountStore.commit(
          this.update(user, { name }),
          accountStore.audit.insertEntry(user, { action: "person.renamed", target: name }),
        );
      }
      return personOf({ ...user, name });
    });
  }

  changeRole(principal: Principal, id: string, role: TeamRole): Promise<Teammate> {
    const { accountStore } = this;
    return accountStore.withAdminLock(principal, async () => {
      const user = await this.get(id);
      if (role !== user.role) {
        const isFirstAdmin =
          role === "admin" && !(await accountStore.find(eq(users.isFirstAdmin, true)));
        const handover = await this.handOver(user);
        const detail = `${user.role} to ${role}`;
        await accountStore.commit(
          this.update(user, { role, isFirstAdmin }),
          accountStore.audit.insertEntry(principal, {
            action: "person.role-changed",
            target: user.email,
            detail,
          }),
          ...handover,
        );
        await accountStore.settings.onRightsLost();
      }
      return required(
        (await this.read()).find((one) => one.id === id),
        "they were found under the lock",
      );
    });
  }

  /** Their sign-ins, keys and reset link go with their row. Their chats and messages stay. */
  remove(principal: Principal, id: string): Promise<void> {
    const { accountStore } = this;
    const { database, audit } = accountStore;
    return accountStore.withAdminLock(principal, async () => {
      const user = await this.get(id);
      const handover = await this.handOver(user);
      const external = await database
        .select()
        .from(identities)
        .where(and(eq(identities.userId, id), ne(identities.providerId, PASSWORD_PROVIDER)));
      const names = [user.email, ...external.map(barredIdentityKey)].map((name) => ({ name }));
      await accountStore.commit(
        database.delete(users).where(eq(users.id, id)),
        database.insert(barredIdentities).values(names).onConflictDoNothing(),
        audit.insertEntry(principal, {
          action: "person.removed",
          target: user.email,
          detail: user.role,
        }),
        ...handover,
      );
      await accountStore.settings.onRightsLost();
      await this.onRemoved();
    });
  }

  /** What must be stored when someone stops being an admin. Refuses for the last one. */
  private async handOver(user: User): Promise<BatchQuery[]> {
    if (user.role !== "admin") return [];
    const heir = await this.accountStore.find(and(eq(users.role, "admin"), ne(users.id, user.id)));
    if (!heir) {
      throw new Problem(409, "The team needs an admin. Make someone else an admin first.");
    }
    return [
      ...revokeLinksMadeBy(this.accountStore.database, user.id),
      ...(user.isFirstAdmin ? [this.update(heir, { isFirstAdmin: true })] : []),
    ];
  }

  private async read(): Promise<Teammate[]> {
    const rows = await this.accountStore.database
      .select()
      .from(users)
      .orderBy(...JOINING_ORDER);
    return withLabels(rows).map(({ id, name, label, role, email, createdAt }) => ({
      id,
      name,
      label,
      role,
      email,
      joinedAt: createdAt.getTime(),
    }));
  }

  private async get(id: string): Promise<User> {
    const user = await this.accountStore.find(eq(users.id, id));
    if (!user) throw new Problem(404, "Nobody on the team has this id.");
    return user;
  }

  private update({ id }: User, changes: Partial<User>): BatchQuery {
    const { database, clock } = this.accountStore;
    const updatedAt = new Date(clock.now());
    return database
      .update(users)
      .set({ ...changes, updatedAt })
      .where(eq(users.id, id));
  }
}
