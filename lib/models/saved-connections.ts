import type { Database, BatchQuery } from "@/lib/db/connection";
import type { ModelConnection, Protocol } from "@/lib/domain/models";
import { SettingsGroup } from "@/lib/store/settings";
import { createSealer, type Sealer } from "@/lib/util/sealing";

export interface ConnectionWithKey extends Required<Omit<ModelConnection, "hasKey">> {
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
  all: readonly ConnectionWithKey[] = [];
  private lastOrder = 0;

  private constructor(
    private readonly rows: SettingsGroup<StoredConnection>,
    private readonly sealer: Sealer,
  ) {}

  static async load(database: Database, secret: string): Promise<SavedConnections> {
    const sealer = await createSealer(secret);
    const rows = new SettingsGroup<StoredConnection>(database, "model-connection:");
    const stored = [...(await rows.all())]
      .map(([name, value]) => ({ name, ...value }))
      .toSorted((a, b) => b.order - a.order);

    const saved = new SavedConnections(rows, sealer);
    saved.lastOrder = stored[0]?.order ?? 0;
    saved.all = await Promise.all(
      stored.map(
        async ({ name, protocol, baseUrl, model, sealedKey }): Promise<ConnectionWithKey> => {
          const apiKey = sealedKey === null ? "" : await sealer.open(sealedKey, baseUrl);
          return { name, protocol, baseUrl, model, apiKey, source: "browser" };
        },
      ),
    );
    return saved;
  }

  async save(connection: Omit<ConnectionWithKey, "source">, entry: BatchQuery): Promise<void> {
    const { name, protocol, baseUrl, model, apiKey } = connection;
    const sealedKey = apiKey ? await this.sealer.seal(apiKey, baseUrl) : null;
    const stored = { protocol, baseUrl, model, sealedKey, order: ++this.lastOrder };
    await this.rows.put(name, stored, entry);
    this.all = [{ ...connection, source: "browser" }, ...this.except(name)];
  }

  async remove(name: string, entry: BatchQuery): Promise<void> {
    await this.rows.remove(name, entry);
    this.all = this.except(name);
  }

  private except(name: string): ConnectionWithKey[] {
    return this.all.filter((connection) => connection.name !== name);
  }
}
