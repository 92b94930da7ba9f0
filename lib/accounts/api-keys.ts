import { desc, eq } from "drizzle-orm";
import { ResourceStore } from "@/lib/access/resource-store";
import { runQuery } from "@/lib/db/connection";
import { apiKeys, users } from "@/lib/db/schema/accounts";
import type { Person, Principal } from "@/lib/domain/principal";
import { MAX_KEYS_PER_PERSON, type ApiKey, type NewApiKey } from "@/lib/domain/team";
import { ignoreProblem, Problem } from "@/lib/util/problem";
import { personOf, type AccountStore } from "./account-store";
import { hashToken, randomToken } from "./tokens";

/** Lets secret scanners, and us, tell a personal key from other tokens. */
const PREFIX = "skein_key_";
const ENDING_CHARS = 4;
/** How stale the stored time of last use may be. It spares a write on every request. */
export const LAST_USED_RESOLUTION_MS = 10 * 60_000;

type KeyRow = typeof apiKeys.$inferSelect;

/** Personal keys. One stands for its owner, with whatever rights they have when it is used. */
export class ApiKeys {
  private readonly beingMarked = new Set<string>();
  private readonly rows: ResourceStore<KeyRow>;

  constructor(private readonly accountStore: AccountStore) {
    this.rows = new ResourceStore(accountStore, {
      table: apiKeys,
      noun: "key",
      audit: (change, { id, name }) => ({
        action: change === "deleted" ? "key.revoked" : "key.created",
        target: id,
        detail: `named “${name}”`,
      }),
      limit: {
        max: MAX_KEYS_PER_PERSON,
        among: ({ userId }) => eq(apiKeys.userId, userId),
        refusal: `You have ${MAX_KEYS_PER_PERSON} keys. Revoke one first.`,
      },
    });
  }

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
    const own = { where: eq(apiKeys.userId, owner.id), orderBy: desc(apiKeys.createdAt) };
    return (await this.rows.list(own)).map(viewOf);
  }

  create(principal: Principal, name: string): Promise<NewApiKey> {
    const { accountStore } = this;
    return accountStore.withLock(async () => {
      const owner = await accountStore.currentUser(principal);
      const key = PREFIX + randomToken();
      const row = await this.rows.create(principal, {
        id: accountStore.settings.newId(),
        userId: owner.id,
        name,
        ending: key.slice(-ENDING_CHARS),
        tokenHash: hashToken(key),
        createdAt: accountStore.clock.now(),
        lastUsedAt: null,
      });
      return { ...viewOf(row), key };
    });
  }

  async revoke(principal: Principal, id: string): Promise<void> {
    if (!(await this.list(principal)).some((key) => key.id === id)) {
      throw new Problem(404, "You have no key with this id.");
    }
    await this.rows.remove(principal, id);
    await this.accountStore.settings.onRightsLost();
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
    const update = database.update(apiKeys).set({ lastUsedAt: now }).where(eq(apiKeys.id, id));
    await runQuery(update).catch(ignoreProblem);
    this.beingMarked.delete(id);
  }
}

function viewOf({ id, name, ending, createdAt, lastUsedAt }: KeyRow): ApiKey {
  return { id, name, ending, createdAt, lastUsedAt };
}
