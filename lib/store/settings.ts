import { eq, sql } from "drizzle-orm";
import { runQuery, type Database, type BatchQuery } from "@/lib/db/connection";
import { settings } from "@/lib/db/schema/server";

export async function readSetting<Value>(db: Database, name: string): Promise<Value | undefined> {
  const [row] = await runQuery(db.select().from(settings).where(eq(settings.name, name)));
  return row?.value as Value | undefined;
}

/** `entry`, of the audit log, is stored with the change or not at all. */
export function writeSetting(
  db: Database,
  name: string,
  value: object,
  entry?: BatchQuery,
): Promise<void> {
  const put = db
    .insert(settings)
    .values({ name, value })
    .onConflictDoUpdate({ target: settings.name, set: { value } });
  return store(db, put, entry);
}

async function store(
  db: Database,
  change: BatchQuery,
  entry: BatchQuery | undefined,
): Promise<void> {
  await runQuery(db.batch(entry ? [change, entry] : [change]));
}

/** The rows of `settings` whose names share a prefix, and whose values share a shape. */
export class SettingsGroup<Value extends object> {
  constructor(
    private readonly database: Database,
    private readonly prefix: string,
  ) {}

  async all(): Promise<Map<string, Value>> {
    const { database, prefix } = this;
    const rows = await runQuery(
      database
        .select()
        .from(settings)
        .where(sql`instr(${settings.name}, ${prefix}) = 1`),
    );
    return new Map(rows.map(({ name, value }) => [name.slice(prefix.length), value as Value]));
  }

  put(name: string, value: Value, entry?: BatchQuery): Promise<void> {
    return writeSetting(this.database, this.prefix + name, value, entry);
  }

  remove(name: string, entry?: BatchQuery): Promise<void> {
    const { database, prefix } = this;
    return store(
      database,
      database.delete(settings).where(eq(settings.name, prefix + name)),
      entry,
    );
  }
}
