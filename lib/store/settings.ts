import { eq, sql } from "drizzle-orm";
import type { Database } from "./connection";
import { settings } from "./schema/server";

/** The rows of `settings` whose names share a prefix, and whose values share a shape. */
export class SettingRows<Value extends object> {
  constructor(
    private readonly database: Database,
    private readonly prefix: string,
  ) {}

  async all(): Promise<Map<string, Value>> {
    const { database, prefix } = this;
    const rows = await database
      .select()
      .from(settings)
      .where(sql`instr(${settings.name}, ${prefix}) = 1`);
    return new Map(rows.map(({ name, value }) => [name.slice(prefix.length), value as Value]));
  }

  async put(name: string, value: Value): Promise<void> {
    await this.database
      .insert(settings)
      .values({ name: this.prefix + name, value })
      .onConflictDoUpdate({ target: settings.name, set: { value } });
  }

  async remove(name: string): Promise<void> {
    await this.database.delete(settings).where(eq(settings.name, this.prefix + name));
  }
}
