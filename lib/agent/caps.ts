import type { ResourceDeps } from "@/lib/access/resource-store";
import { SettingsStore } from "@/lib/access/settings-store";
import { firstDayOfMonth, startOfEpochDay, toEpochDay } from "@/lib/db/schema/usage";
import type { Amount, Cap, PersonCap, TeamCap } from "@/lib/domain/caps";
import type { Limits } from "@/lib/domain/limits";
import type { Principal } from "@/lib/domain/principal";
import { NO_VERSION, type Versioned } from "@/lib/domain/resource";
import { formatLimitDollars } from "@/lib/domain/usage";
import { Spending } from "@/lib/store/spending";
import type { Store } from "@/lib/store/store";
import type { Clock } from "@/lib/util/clock";
import { pluralize } from "@/lib/util/text";

/** Stands where a person's id would, for the cap on the team's month. */
export const TEAM = "team";

const MEASURES = ["usd", "tokens"] as const;

interface StoredCap {
  /** What the audit log calls it. */
  auditTarget: string;
  limit: Partial<Amount>;
}

export interface ReachedCap {
  isTeams: boolean;
  /** The measure that is used up, in words. */
  allowance: string;
  resetsAt: number;
}

interface CapsDeps extends Omit<ResourceDeps, "database"> {
  store: Store;
  limits: Limits;
}

/** Each person's daily cap and the team's monthly one, with what has been spent of them. */
export class Caps {
  private readonly listeners: (() => void)[] = [];

  private constructor(
    readonly defaults: Amount,
    private readonly rows: SettingsStore<StoredCap>,
    /** All of the rows, by person or `TEAM`. */
    private readonly stored: Map<string, StoredCap & Versioned>,
    private readonly spending: Spending,
    private readonly clock: Clock,
  ) {}

  static async open({ store, audit, clock, limits }: CapsDeps): Promise<Caps> {
    const rows = new SettingsStore<StoredCap>(
      { database: store.database, audit, clock },
      {
        prefix: "cap:",
        noun: "cap",
        auditTarget: (_, { auditTarget }) => auditTarget,
        auditDetail: ({ limit }) => wordsFor(limit).join(" and "),
      },
    );
    const defaults = { usd: limits.dailyUsd, tokens: limits.dailyTokens };
    return new Caps(defaults, rows, await rows.all(), await Spending.load(store), clock);
  }

  ofPerson(id: string): Omit<PersonCap, "name"> {
    const today = this.today();
    const { limit: override = null, version = NO_VERSION } = this.stored.get(id) ?? {};
    const { usd = this.defaults.usd, tokens = this.defaults.tokens } = override ?? {};
    const spent = this.spending.ofPerson(id, today);
    const resetsAt = startOfEpochDay(today + 1);
    return { id, limit: { usd, tokens }, override, spent, resetsAt, version };
  }

  ofTeam(): TeamCap {
    const today = this.today();
    const { limit = {}, version = NO_VERSION } = this.stored.get(TEAM) ?? {};
    const resetsAt = startOfEpochDay(firstDayOfMonth(today, 1));
    return { limit, spent: this.spending.ofTeam(today), resetsAt, version };
  }

  spendersToday(): string[] {
    return this.spending.spendersOn(this.today());
  }

  /** What keeps this person's chats from calling a model. The team's comes first, as it lasts longer. */
  reachedBy(personId: string): ReachedCap | undefined {
    return ifReached(this.ofTeam(), true) ?? ifReached(this.ofPerson(personId), false);
  }

  /** Whether this person's chats could spend so much more before a cap paused them. */
  hasRoomFor(personId: string, amount: Amount): boolean {
    return [this.ofTeam(), this.ofPerson(personId)].every(({ limit, spent }: Cap) =>
      MEASURES.every((one) => spent[one] + amount[one] <= (limit[one] ?? Infinity)),
    );
  }

  async set(actor: Principal, id: string, cap: StoredCap, version?: number): Promise<void> {
    this.stored.set(id, await this.rows.put(actor, id, () => cap, version));
    for (const listener of this.listeners) listener();
  }

  async remove(actor: Principal, id: string, version?: number): Promise<void> {
    await this.rows.remove(actor, id, version);
    this.stored.delete(id);
    for (const listener of this.listeners) listener();
  }

  /** The listener hears that an admin has changed a cap. */
  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  private today(): number {
    return toEpochDay(this.clock.now());
  }
}

function ifReached({ limit, spent, resetsAt }: Cap, isTeams: boolean): ReachedCap | undefined {
  const measure = MEASURES.find((one) => spent[one] >= (limit[one] ?? Infinity));
  return (
    measure && { isTeams, allowance: wordsFor({ [measure]: limit[measure] }).join(), resetsAt }
  );
}

function wordsFor({ usd, tokens }: Partial<Amount>): string[] {
  return [
    ...(usd === undefined ? [] : [formatLimitDollars(usd)]),
    ...(tokens === undefined ? [] : [pluralize(tokens, "token")]),
  ];
}
