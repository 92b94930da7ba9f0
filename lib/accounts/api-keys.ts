import { desc, eq } from "drizzle-orm";
import { apiKeys, users } from "@/lib/db/schema/accounts";
import type { Person, Principal } from "@/lib/domain/principal";
import { MAX_KEYS_PER_PERSON, type ApiKey, type NewApiKey } from "@/lib/domain/team";
import { Problem } from "@/lib/util/problem";
import { personOf, type AccountStore } from "./account-store";
import { hashToken, randomToken } from "./tokens";

/** Lets secret scanners, and us, tell a personal key from other tokens. */
const PREFIX = "skein_key_";
const ENDING_CHARS = 4;
/** How stale the stored time of last use may be. It spares a write on every request. */
export const LAST_USED_RESOLUTION_MS = 10 * 60_000;

/** Personal keys. One stands for its owner, with whatever rights they have when it is used. */
export class ApiKeys {
  private readonly beingMarked = new Set<string>();

  constructor(private readonly accountStore: AccountStore) {}

  async ownerOf(key: string): Promise<Person | null> {
    if (!key.startsWith(PREFIX)) return null;
    const [found] = await this.accountStore.database
      .select({ id: apiKeys.id, lastUsedAt: apiKeys.lastUsedAt, user: users })
      .from(apiKeys)
      .innerJoin(users, eq(users.id, apiKeys.userId))
      .where(eq(apiKeys.tokenHash, hashToken(key)));
    if (!found) return null;
    await this.markUsed(found);
    return personOf(found.user);
  }

  /** Their own, newest first. */
  async list(principal: Principal): Promise<ApiKey[]> {
    const owner = await this.accountStore.currentUser(principal);
    const { id, name, ending, createdAt, lastUsedAt } = apiKeys;
    return this.accountStore.database
      .select({ id, name, ending, createdAt, lastUsedAt })
      .from(apiKeys)
      .where(eq(apiKeys.userId, owner.id))
      .orderBy(desc(createdAt));
  }

  create(principal: Principal, name: string): Promise<NewApiKey> {
    const { accountStore } = this;
    const { database, audit, clock, settings } = accountStore;
    return accountStore.withLock(async () => {
      if ((await this.list(principal)).length >= MAX_KEYS_PER_PERSON) {
        throw new Problem(409, `You have ${MAX_KEYS_PER_PERSON} keys. Revoke one first.`);
      }
      const key = PREFIX + randomToken();
      const ending = key.slice(-ENDING_CHARS);
      const shown = {
        id: settings.newId(),
        name,
        ending,
        createdAt: clock.now(),
        lastUsedAt: null,
      };
      await accountStore.commit(
        database
          .insert(apiKeys)
          .values({ ...shown, userId: principal.id, tokenHash: hashToken(key) }),
        audit.insertEntry(principal, { action: "key.created", target: shown.id }),
      );
      return { ...shown, key };
    });
  }

  revoke(principal: Principal, id: string): Promise<void> {
    const { accountStore } = this;
    return accountStore.withLock(async () => {
      if (!(await this.list(principal)).some((key) => key.id === id)) {
        throw new Problem(404, "You have no key with this id.");
      }
      await accountStore.commit(
        accountStore.database.delete(apiKeys).where(eq(apiKeys.id, id)),
        accountStore.audit.insertEntry(principal, { action: "key.revoked", target: id }),
      );
      await accountStore.settings.onRightsLost();
    });
  }

  private async markUsed({ id, lastUsedAt }: Pick<ApiKey, "id" | "lastUsedAt">): Promise<void> {
    const { database, clock } = this.accountStore;
    const now = clock.now();
    if (
      (lastUsedAt !== null && now - lastUsedAt < LAST_USED_RESOLUTION_MS) ||
      this.beingMarked.has(id)
    )
      return;
    this.beingMarked.add(id);
    // A full disk must not stop a key from reading. Its next use tries again.
    await database
      .update(apiKeys)
      .set({ lastUsedAt: now })
      .where(eq(apiKeys.id, id))
      .catch(() => {});
    this.beingMarked.delete(id);
  }
}
