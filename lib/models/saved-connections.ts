import type { ResourceDeps } from "@/lib/access/resource-store";
import { SettingsStore } from "@/lib/access/settings-store";
import type { ModelConnection, Protocol } from "@/lib/domain/models";
import type { Principal } from "@/lib/domain/principal";
import { createSealer, type Sealer } from "@/lib/util/sealing";

const MAX_CONNECTIONS = 50;

export interface ConnectionWithKey extends Required<Omit<ModelConnection, "hasKey">> {
  /** Empty if there is none. Null if there is one, but it no longer decrypts. */
  apiKey: string | null;
}

interface StoredConnection {
  protocol: Protocol;
  baseUrl: string;
  model: string;
  sealedKey: string | null;
  /** Higher is listed first. */
  order: number;
}

/** The connections that admins have made in the browser, one row of settings for each. */
export class SavedConnections {
  /** A new one goes last, and an edited one keeps its place, since the first may be the default. */
  all: readonly ConnectionWithKey[] = [];
  private lowestOrder = 0;

  private constructor(
    private readonly rows: SettingsStore<StoredConnection>,
    private readonly sealer: Sealer,
  ) {}

  /** `fixedCount` is how many connections the environment sets, which count towards the limit. */
  static async load(
    deps: ResourceDeps & { secret: string },
    fixedCount: number,
  ): Promise<SavedConnections> {
    const sealer = await createSealer(deps.secret);
    const rows = new SettingsStore<StoredConnection>(deps, {
      prefix: "model-connection:",
      noun: "connection",
      auditTarget: (name) => `models/${name}`,
      limit: {
        max: MAX_CONNECTIONS - fixedCount,
        refusal: `There are ${MAX_CONNECTIONS} connections already. Remove one first.`,
      },
    });
    const stored = [...(await rows.all())]
      .map(([name, value]) => ({ name, ...value }))
      .toSorted((a, b) => b.order - a.order);

    const saved = new SavedConnections(rows, sealer);
    saved.lowestOrder = stored.at(-1)?.order ?? 0;
    saved.all = await Promise.all(
      stored.map(
        async ({
          name,
          protocol,
          baseUrl,
          model,
          sealedKey,
          version,
        }): Promise<ConnectionWithKey> => {
          const apiKey = sealedKey === null ? "" : await sealer.open(sealedKey, baseUrl);
          return { name, protocol, baseUrl, model, apiKey, version, source: "browser" };
        },
      ),
    );
    return saved;
  }

  async save(
    actor: Principal,
    connection: Omit<ConnectionWithKey, "source" | "version">,
    expectedVersion?: number,
  ): Promise<void> {
    const { name, protocol, baseUrl, model, apiKey } = connection;
    const sealedKey = apiKey ? await this.sealer.seal(apiKey, baseUrl) : null;
    const build = (earlier: StoredConnection | undefined): StoredConnection => {
      return { protocol, baseUrl, model, sealedKey, order: earlier?.order ?? --this.lowestOrder };
    };
    const { version } = await this.rows.put(actor, name, build, expectedVersion);
    const saved: ConnectionWithKey = { ...connection, version, source: "browser" };
    const at = this.all.findIndex((one) => one.name === name);
    this.all = at < 0 ? [...this.all, saved] : this.all.with(at, saved);
  }

  async remove(actor: Principal, name: string, version?: number): Promise<void> {
    await this.rows.remove(actor, name, version);
    this.all = this.all.filter((connection) => connection.name !== name);
  }
}
