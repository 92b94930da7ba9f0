import { gte } from "drizzle-orm";
import { runQuery } from "@/lib/db/connection";
import { dailyUsage, firstDayOfMonth, toEpochDay, type DailyUsageRow } from "@/lib/db/schema/usage";
import type { Amount } from "@/lib/domain/caps";
import { roundDollars, totalTokens } from "@/lib/domain/usage";
import type { Store } from "./store";

const NOTHING: Amount = { usd: 0, tokens: 0 };

/** The daily usage from this month on, held in memory so that a model call costs no query. */
export class Spending {
  /** By day, and then by person. */
  private readonly days = new Map<number, Map<string, Amount>>();
  /** By the month's first day. */
  private readonly months = new Map<number, Amount>();

  /** Call this before any work starts, so that no charge falls between the read and the listener. */
  static async load({ database, writer, clock }: Store): Promise<Spending> {
    const spending = new Spending();
    const thisMonth = gte(dailyUsage.day, firstDayOfMonth(toEpochDay(clock.now())));
    const rows = await runQuery(database.select().from(dailyUsage).where(thisMonth));
    for (const row of rows) spending.add(row);
    writer.on("usage-charged", ({ row }) => spending.add(row));
    return spending;
  }

  ofPerson(personId: string, day: number): Amount {
    return this.days.get(day)?.get(personId) ?? NOTHING;
  }

  /** In the month that this day is in. */
  ofTeam(day: number): Amount {
    return this.months.get(firstDayOfMonth(day)) ?? NOTHING;
  }

  spendersOn(day: number): string[] {
    return [...(this.days.get(day)?.keys() ?? [])];
  }

  private add(row: DailyUsageRow): void {
    const { day, personId } = row;
    const plusRow = ({ usd, tokens }: Amount): Amount => ({
      usd: roundDollars(usd + row.knownCost),
      tokens: tokens + totalTokens(row),
    });
    const people = this.days.get(day) ?? new Map<string, Amount>();
    this.days.set(day, people.set(personId, plusRow(this.ofPerson(personId, day))));
    this.months.set(firstDayOfMonth(day), plusRow(this.ofTeam(day)));
  }
}
