import type { ResourceDeps } from "@/lib/access/resource-store";
import { SettingsStore } from "@/lib/access/settings-store";
import type { ModelDefaults, ModelOverride, ModelOverrideInput } from "@/lib/domain/models";
import type { Principal } from "@/lib/domain/principal";
import { NO_VERSION, type Versioned } from "@/lib/domain/resource";

const MAX_OVERRIDES = 500;

interface Defaults {
  defaultModel: string | null;
  childModel: string | null;
}

const NO_DEFAULTS: Defaults = { defaultModel: null, childModel: null };

/** What admins have chosen about models: the defaults, and prices and sizes of their own. */
export class ModelPreferences {
  defaults: Defaults & Versioned = { ...NO_DEFAULTS, version: NO_VERSION };
  /** By model. */
  overrides = new Map<string, ModelOverride & Versioned>();
  private readonly storedDefaults: SettingsStore<Defaults>;
  private readonly storedOverrides: SettingsStore<ModelOverride>;

  constructor(deps: ResourceDeps) {
    this.storedDefaults = new SettingsStore(deps, {
      prefix: "model-preferences",
      noun: "choice of default models",
      auditTarget: () => "default models",
    });
    this.storedOverrides = new SettingsStore(deps, {
      prefix: "model-override:",
      noun: "price",
      auditTarget: (model) => `prices/${model}`,
      limit: {
        max: MAX_OVERRIDES,
        refusal: `${MAX_OVERRIDES} models have an override already. Remove one first.`,
      },
    });
  }

  async load(): Promise<void> {
    this.defaults = (await this.storedDefaults.find("")) ?? this.defaults;
    this.overrides = await this.storedOverrides.all();
  }

  async setDefaults(actor: Principal, { version, ...chosen }: ModelDefaults): Promise<void> {
    const build = (stored = NO_DEFAULTS): Defaults => ({ ...stored, ...chosen });
    this.defaults = await this.storedDefaults.put(actor, "", build, version);
  }

  async setOverride(actor: Principal, { version, ...override }: ModelOverrideInput): Promise<void> {
    const { model, price, contextTokens } = override;
    if (price || contextTokens) {
      const stored = await this.storedOverrides.put(actor, model, () => override, version);
      this.overrides.set(model, stored);
    } else if (this.overrides.has(model)) {
      await this.storedOverrides.remove(actor, model, version);
      this.overrides.delete(model);
    }
  }
}
