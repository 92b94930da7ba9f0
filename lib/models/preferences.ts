import type { Database, BatchQuery } from "@/lib/db/connection";
import type { ModelDefaults, ModelOverride } from "@/lib/domain/models";
import { readSetting, writeSetting } from "@/lib/store/settings";
import { Problem } from "@/lib/util/problem";
import { SerialQueue } from "@/lib/util/serial-queue";

const SETTING = "model-preferences";
const MAX_OVERRIDES = 500;

interface StoredPreferences {
  defaultModel: string | null;
  childModel: string | null;
  overrides: ModelOverride[];
}

/** What admins have chosen about models: the defaults, and prices and sizes of their own. */
export class ModelPreferences {
  private readonly changes = new SerialQueue();

  private constructor(
    private readonly database: Database,
    private stored: StoredPreferences,
  ) {}

  static async load(database: Database): Promise<ModelPreferences> {
    const none: StoredPreferences = { defaultModel: null, childModel: null, overrides: [] };
    return new ModelPreferences(
      database,
      (await readSetting<StoredPreferences>(database, SETTING)) ?? none,
    );
  }

  get defaultModel(): string | null {
    return this.stored.defaultModel;
  }

  get childModel(): string | null {
    return this.stored.childModel;
  }

  get overrides(): readonly ModelOverride[] {
    return this.stored.overrides;
  }

  overrideOf(model: string): ModelOverride | undefined {
    return this.overrides.find((override) => override.model === model);
  }

  setDefaults(defaults: ModelDefaults, entry: BatchQuery): Promise<void> {
    return this.change(entry, () => defaults);
  }

  setOverride(override: ModelOverride, entry: BatchQuery): Promise<void> {
    return this.change(entry, () => {
      const overrides = this.overrides.filter(({ model }) => model !== override.model);
      if (override.price || override.contextTokens) overrides.push(override);
      if (overrides.length <= MAX_OVERRIDES) return { overrides };
      throw new Problem(409, `${MAX_OVERRIDES} models have an override already. Remove one first.`);
    });
  }

  /** One at a time, since each change rewrites the whole row. */
  private change(entry: BatchQuery, patch: () => Partial<StoredPreferences>): Promise<void> {
    return this.changes.run(async () => {
      const value = { ...this.stored, ...patch() };
      await writeSetting(this.database, SETTING, value, entry);
      this.stored = value;
    });
  }
}
