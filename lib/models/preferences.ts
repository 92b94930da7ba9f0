import type { ModelDefaults, ModelOverride } from "@/lib/domain/models";
import { Problem } from "@/lib/domain/problem";
import { Queue } from "@/lib/domain/queue";
import type { Database, Write } from "@/lib/store/connection";
import { readSetting, writeSetting } from "@/lib/store/settings";

const SETTING = "model-preferences";
const MAX_OVERRIDES = 500;

interface Stored {
  defaultModel: string | null;
  childModel: string | null;
  overrides: ModelOverride[];
}

/** What admins have chosen about models: the defaults, and prices and sizes of their own. */
export class Preferences {
  private readonly changes = new Queue();

  private constructor(
    private readonly database: Database,
    private stored: Stored,
  ) {}

  static async load(database: Database): Promise<Preferences> {
    const none: Stored = { defaultModel: null, childModel: null, overrides: [] };
    return new Preferences(database, (await readSetting<Stored>(database, SETTING)) ?? none);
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

  setDefaults(defaults: ModelDefaults, entry: Write): Promise<void> {
    return this.change(entry, () => defaults);
  }

  setOverride(override: ModelOverride, entry: Write): Promise<void> {
    return this.change(entry, () => {
      const overrides = this.overrides.filter(({ model }) => model !== override.model);
      if (override.price || override.contextTokens) overrides.push(override);
      if (overrides.length <= MAX_OVERRIDES) return { overrides };
      throw new Problem(409, `${MAX_OVERRIDES} models have an override already. Remove one first.`);
    });
  }

  /** One at a time, since each change rewrites the whole row. */
  private change(entry: Write, patch: () => Partial<Stored>): Promise<void> {
    return this.changes.run(async () => {
      const value = { ...this.stored, ...patch() };
      await writeSetting(this.database, SETTING, value, entry);
      this.stored = value;
    });
  }
}
