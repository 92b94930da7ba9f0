import { desc, eq } from "drizzle-orm";
import type { Person, Principal } from "@/lib/domain/principal";
import { Problem } from "@/lib/domain/problem";
import { MAX_KEYS_PER_PERSON, type ApiKey, type NewApiKey } from "@/lib/domain/team";
import { apiKeys, users } from "@/lib/store/schema/accounts";
import { personOf, type Roster } from "./roster";
import { hashOf, randomToken } from "./tokens";

/** Lets secret scanners, and us, tell a personal key from other tokens. */
const PREFIX = "skein_key_";
const ENDING_CHARS = 4;
/** How stale the stored time of last use may be. It spares a write on every request. */
export const LAST_USE_STEP_MS = 10 * 60_000;

/** Personal keys. One stands for its owner, with whatever rights they have when it is used. */
export class ApiKeys {
  private readonly beingMarked = new Set<string>();

  constructor(private readonly roster: Roster) {}

  async ownerOf(key: string): Promise<Person | null> {
    if (!key.startsWith(PREFIX)) return null;
    const [found] = await this.roster.database
      .select({ id: apiKeys.id, lastUsedAt: apiKeys.lastUsedAt, user: users })
      .from(apiKeys)
      .innerJoin(users, eq(users.id, apiKeys.userId))
      .where(eq(apiKeys.tokenHash, hashOf(key)));
    if (!found) return null;
    await this.markUsed(found);
    return personOf(found.user);
  }

  /** Their own, newest first. */
  async list(principal: Principal): Promise<ApiKey[]> {
    const owner = await this.roster.self(principal);
    const { id, name, ending, createdAt, lastUsedAt } = apiKeys;
    return this.roster.database
      .select({ id, name, ending, createdAt, lastUsedAt })
      .from(apiKeys)
      .where(eq(apiKeys.userId, owner.id))
      .orderBy(desc(createdAt));
  }

  create(principal: Principal, name: string): Promise<NewApiKey> {
    const { roster } = this;
    const { database, audit, clock, settings } = roster;
    return roster.inTurn(async () => {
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
      await roster.store(
        database.insert(apiKeys).values({ ...shown, userId: principal.id, tokenHash: hashOf(key) }),
        audit.entry(principal, { action: "key.created", target: shown.id }),
      );
      return { ...shown, key };
    });
  }

  revoke(principal: Principal, id: string): Promise<void> {
    const { roster } = this;
    return roster.inTurn(async () => {
      if (!(await this.list(principal)).some((key) => key.id === id)) {
        throw new Problem(404, "You have no key with this id.");
      }
      await roster.store(
        roster.database.delete(apiKeys).where(eq(apiKeys.id, id)),
        roster.audit.entry(principal, { action: "key.revoked", target: id }),
      );
      await roster.settings.onRightsLost();
    });
  }

  private async markUsed({ id, lastUsedAt }: Pick<ApiKey, "id" | "lastUsedAt">): Promise<void> {
    const { database, clock } = this.roster;
    const now = clock.now();
    if ((lastUsedAt !== null && now - lastUsedAt < LAST_USE_STEP_MS) || this.beingMarked.has(id))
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
