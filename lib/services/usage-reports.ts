import { gte, sql, type SQL } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { authorize } from "@/lib/access/policy";
import { runQuery, type Database } from "@/lib/db/connection";
import { dailyUsage, formatEpochDay, toEpochDay } from "@/lib/db/schema/usage";
import { withLabels } from "@/lib/domain/mentions";
import { OPERATOR, type Principal } from "@/lib/domain/principal";
import { addUsage, byCost, NO_USAGE, USAGE_COUNTS } from "@/lib/domain/usage";
import type { Usage, UsageCounts, UsageReport } from "@/lib/domain/usage";
import { readTeam } from "@/lib/store/people";
import type { Clock } from "@/lib/util/clock";

const SUMS = Object.fromEntries(
  USAGE_COUNTS.map((count) => [count, sql`sum(${dailyUsage[count]})`.mapWith(Number)]),
) as Record<keyof UsageCounts, SQL<number>>;

/** Reads the daily totals, so its time does not grow with the number of calls. */
export class UsageReports {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** The last `days` days, today included. */
  async read(principal: Principal, days: number): Promise<UsageReport> {
    authorize(principal, { action: "manage-settings" });
    const first = toEpochDay(this.clock.now()) - days + 1;
    const [byDay, byPerson, byModel, team] = await runQuery(
      Promise.all([
        this.totalsBy(dailyUsage.day, first),
        this.totalsBy(dailyUsage.personId, first),
        this.totalsBy(dailyUsage.model, first),
        readTeam(this.database),
      ]),
    );
    const names = new Map(withLabels(team).map(({ id, label }) => [id, label]));
    names.set(OPERATOR.id, OPERATOR.name);
    return {
      total: [...byDay.values()].reduce(addUsage, NO_USAGE),
      days: Array.from({ length: days }, (_, at) => ({
        day: formatEpochDay(first + at),
        usage: byDay.get(String(first + at)) ?? NO_USAGE,
      })),
      people: ranked(byPerson).map(([id, usage]) => ({
        id,
        name: names.get(id) ?? "Former member",
        usage,
      })),
      models: ranked(byModel).map(([model, usage]) => ({ model, usage })),
    };
  }

  private async totalsBy(column: SQLiteColumn, firstDay: number): Promise<Map<string, Usage>> {
    const rows = await this.database
      .select({ key: sql`${column}`.mapWith(String), ...SUMS })
      .from(dailyUsage)
      .where(gte(dailyUsage.day, firstDay))
      .groupBy(column);
    return new Map(rows.map((row) => [row.key, addUsage(NO_USAGE, row)]));
  }
}

function ranked(totals: Map<string, Usage>): [string, Usage][] {
  return [...totals].toSorted(([, a], [, b]) => byCost(a, b));
}
