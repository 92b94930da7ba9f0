import { eq, like } from "drizzle-orm";
import type { ModelConnection, Protocol } from "@/lib/domain/models";
import type { Database } from "@/lib/store/connection";
import { settings } from "@/lib/store/schema/server";
import { createSealer, type Sealer } from "./sealing";

const SETTING_PREFIX = "model-connection:";

export interface Connection extends Required<Omit<ModelConnection, "hasKey">> {
  /** Empty if there is none. Null if there is one, but it no longer decrypts. */
  apiKey: string | null;
}

interface StoredConnection {
  protocol: Protocol;
  baseUrl: string;
  model: string;
  sealedKey: string | null;
  /** Higher was saved later. */
  order: number;
}

/** The connections that admins have made in the browser, one row of settings for each. */
export class SavedConnections {
  /** The one saved last comes first. */
  all: readonly Connection[] = [];
  private lastOrder = 0;

  private constructor(
    private readonly database: Database,
    private readonly sealer: Sealer,
  ) {}

  static async load(database: Database, secret: string): Promise<SavedConnections> {
    const sealer = await createSealer(secret);
    const rows = await database
      .select()
      .from(settings)
      .where(like(settings.name, `${SETTING_PREFIX}%`));
    const stored = rows
      .map((row) => ({
        name: row.name.slice(SETTING_PREFIX.length),
        ...(row.value as StoredConnection),
      }))
      .toSorted((a, b) => b.order - a.order);

    const saved = new SavedConnections(database, sealer);
    saved.lastOrder = stored[0]?.order ?? 0;
    saved.all = await Promise.all(
      stored.map(async ({ name, protocol, baseUrl, model, sealedKey }): Promise<Connection> => {
        const apiKey = sealedKey === null ? "" : await sealer.open(sealedKey, baseUrl);
        return { name, protocol, baseUrl, model, apiKey, source: "browser" };
      }),
    );
    return saved;
  }

  async save(connection: Omit<Connection, "source">): Promise<void> {
    const { name, protocol, baseUrl, model, apiKey } = connection;
    const sealedKey = apiKey ? await this.sealer.seal(apiKey, baseUrl) : null;
    const value: StoredConnection = {
      protocol,
      baseUrl,
      model,
      sealedKey,
      order: ++this.lastOrder,
    };
    await this.database
      .insert(settings)
      .values({ name: SETTING_PREFIX + name, value })
      .onConflictDoUpdate({ target: settings.name, set: { value } });
    this.all = [{ ...connection, source: "browser" }, ...this.except(name)];
  }

  async remove(name: string): Promise<void> {
    await this.database.delete(settings).where(eq(settings.name, SETTING_PREFIX + name));
    this.all = this.except(name);
  }

  private except(name: string): Connection[] {
    return this.all.filter((connection) => connection.name !== name);
  }
}
