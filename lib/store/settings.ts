import { eq, sql } from "drizzle-orm";
import { answerTo, type Database } from "./connection";
import { settings } from "./schema/server";

export async function readSetting<Value>(db: Database, name: string): Promise<Value | undefined> {
  const [row] = await answerTo(db.select().from(settings).where(eq(settings.name, name)));
  return row?.value as Value | undefined;
}

export async function writeSetting(db: Database, name: string, value: object): Promise<void> {
  await answerTo(
    db
      .insert(settings)
      .values({ name, value })
      .onConflictDoUpdate({ target: settings.name, set: { value } }),
  );
}

/** The rows of `settings` whose names share a prefix, and whose values share a shape. */
export class SettingRows<Value extends object> {
  constructor(
    private readonly database: Database,
    private readonly prefix: string,
  ) {}

  async all(): Promise<Map<string, Value>> {
    const { database, prefix } = this;
    const rows = await answerTo(
      database
        .select()
        .from(settings)
        .where(sql`instr(${settings.name}, ${prefix}) = 1`),
    );
    return new Map(rows.map(({ name, value }) => [name.slice(prefix.length), value as Value]));
  }

  put(name: string, value: Value): Promise<void> {
    return writeSetting(this.database, this.prefix + name, value);
  }

  async remove(name: string): Promise<void> {
    await answerTo(this.database.delete(settings).where(eq(settings.name, this.prefix + name)));
  }
}
