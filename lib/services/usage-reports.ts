import { and, desc, gte, isNull, sql, type SQL } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { authorize, mayRead } from "@/lib/access/policy";
import { UNTITLED } from "@/lib/access/projection";
import { runQuery, type Database } from "@/lib/db/connection";
import { sessions, type SessionRow } from "@/lib/db/schema/trees";
import { dailyUsage, formatEpochDay, startOfEpochDay, toEpochDay } from "@/lib/db/schema/usage";
import type { Principal } from "@/lib/domain/principal";
import { addUsage, byCost, NO_USAGE, USAGE_COUNTS } from "@/lib/domain/usage";
import type { Usage, UsageCounts, UsageReport } from "@/lib/domain/usage";
import { ownerNames, readTeam } from "@/lib/store/people";
import type { Clock } from "@/lib/util/clock";

const MAX_CHATS = 10;

const SUMS = Object.fromEntries(
  USAGE_COUNTS.map((count) => [count, sql`sum(${dailyUsage[count]})`.mapWith(Number)]),
) as Record<keyof UsageCounts, SQL<number>>;

/** Reads running totals, so its time does not grow with the number of calls. */
export class UsageReports {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** The last `days` days, today included. */
  async read(principal: Principal, days: number): Promise<UsageReport> {
    authorize(principal, { action: "manage-settings" });
    const first = toEpochDay(this.clock.now()) - days + 1;
    const [byDay, byPerson, byModel, chats, team] = await runQuery(
      Promise.all([
        this.totalsBy(dailyUsage.day, first),
        this.totalsBy(dailyUsage.personId, first),
        this.totalsBy(dailyUsage.model, first),
        this.costliestChats(first),
        readTeam(this.database),
      ]),
    );
    const nameOf = ownerNames(team);
    return {
      total: [...byDay.values()].reduce(addUsage, NO_USAGE),
      days: Array.from({ length: days }, (_, at) => ({
        day: formatEpochDay(first + at),
        usage: byDay.get(String(first + at)) ?? NO_USAGE,
      })),
      people: ranked(byPerson).map(([id, usage]) => ({ id, name: nameOf(id), usage })),
      models: ranked(byModel).map(([model, usage]) => ({ model, usage })),
      chats: chats.map((chat) => ({
        chat: mayRead(principal, chat) ? { id: chat.id, title: chat.title ?? UNTITLED } : null,
        ownerName: nameOf(chat.ownerId),
        usage: chat.treeUsage,
      })),
    };
  }

  private costliestChats(firstDay: number): Promise<SessionRow[]> {
    const { parentId, updatedAt, treeUsage } = sessions;
    const cost = sql`${treeUsage} ->> 'knownCost'`;
    const tokens = sql`(${treeUsage} ->> 'inputTokens') + (${treeUsage} ->> 'outputTokens')`;
    return this.database
      .select()
      .from(sessions)
      .where(and(isNull(parentId), gte(updatedAt, startOfEpochDay(firstDay)), sql`${tokens} > 0`))
      .orderBy(desc(cost), desc(tokens))
      .limit(MAX_CHATS);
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
