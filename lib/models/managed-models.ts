import type { Audit } from "@/lib/access/audit";
import { authorize, may } from "@/lib/access/policy";
import type { Database } from "@/lib/db/connection";
import {
  type ConnectionInput,
  type ConnectionTest,
  type ModelDefaults,
  type ModelInfo,
  type ModelOverrideInput,
  type ModelSettings,
} from "@/lib/domain/models";
import type { Principal } from "@/lib/domain/principal";
import { NO_VERSION } from "@/lib/domain/resource";
import { TOUR_MODEL } from "@/lib/domain/tour";
import type { Clock } from "@/lib/util/clock";
import { sha256Hex } from "@/lib/util/digest";
import { errorMessage, Problem } from "@/lib/util/problem";
import { ModelConnections } from "./connections";
import { splitModelName, type ModelEndpoint } from "./endpoint";
import { readModelEnvironment, type Environment } from "./environment";
import { ModelError, type Models } from "./model";
import { ModelClient, hasWebSearch } from "./model-client";
import { ModelPreferences } from "./preferences";
import {
  computeCost,
  PriceList,
  priceOf,
  ratesOf,
  type PriceListEntry,
  type LoadPriceList,
} from "./price-list";
import { probeEndpoint } from "./probe";
import { SavedConnections, type ConnectionWithKey } from "./saved-connections";
import { callTour } from "./tour/tour";
import type { ModelTransport } from "./transport";

export interface ModelsOptions {
  database: Database;
  audit: Audit;
  /** Encrypts the keys that are stored. */
  secret: string;
  environment: Environment;
  transport: ModelTransport;
  clock: Clock;
  loadPriceList: LoadPriceList;
}

/** The models that the engine calls, plus the operations that configure them. */
export interface ManagedModels extends Models {
  settings(principal: Principal): ModelSettings;
  /** Also makes its model the default, if there is none yet. */
  save(principal: Principal, name: string, input: ConnectionInput): Promise<ModelSettings>;
  remove(principal: Principal, name: string, version?: number): Promise<void>;
  /** Tries what `save` would store, and stores nothing. */
  test(principal: Principal, name: string, input: ConnectionInput): Promise<ConnectionTest>;
  setDefaults(principal: Principal, defaults: ModelDefaults): Promise<ModelSettings>;
  /** The price and context size of each model that the settings name. */
  facts(principal: Principal): { models: ModelInfo[] };
  /** Replaces the model's override. One that sets nothing removes it. */
  setOverride(principal: Principal, override: ModelOverrideInput): Promise<{ models: ModelInfo[] }>;
}

const DIGEST_DIGITS = 16;
const MANAGE = { action: "manage-settings" } as const;

/** Rejects with a Problem that names the variable if the environment is malformed. */
export async function openModels(options: ModelsOptions): Promise<ManagedModels> {
  const environment = readModelEnvironment(options.environment);
  const saved = await SavedConnections.load(options, environment.connections.length);
  const connections = new ModelConnections(environment, saved);
  const preferences = new ModelPreferences(options);
  await preferences.load();
  const priceList = new PriceList(options.loadPriceList, options.clock);
  const client = new ModelClient(options);
  const listeners: (() => void)[] = [];
  const announceChange = (): void => listeners.forEach((listener) => listener());

  const connectionOf = (model: string): ConnectionWithKey | undefined =>
    connections.find(splitModelName(model)?.connection);

  /** A chosen model is ignored while its connection does not exist. */
  const ifServed = (model: string | null): string | undefined =>
    model !== null && connectionOf(model) ? model : undefined;

  const defaultModel = (): string | null =>
    connections.fixedModel ??
    ifServed(preferences.defaults.defaultModel) ??
    connections.firstModel();

  const childModel = (): string | undefined => ifServed(preferences.defaults.childModel);

  function listingOf(model: string): PriceListEntry | undefined {
    const connection = connectionOf(model);
    const modelId = splitModelName(model)?.modelId;
    return connection && modelId ? priceList.find(connection, modelId) : undefined;
  }

  function ratesFor(model: string): PriceListEntry["rates"] | undefined {
    const price = preferences.overrides.get(model)?.price;
    return price ? ratesOf(price) : listingOf(model)?.rates;
  }

  function contextTokens(model: string): number | undefined {
    const chosen = preferences.overrides.get(model)?.contextTokens;
    return chosen ?? listingOf(model)?.contextTokens;
  }

  function revisionOf(model: string): string {
    const { protocol, baseUrl, version } = connectionOf(model) ?? {};
    const size = [contextTokens(model), preferences.overrides.get(model)?.version];
    // An address can hold a secret.
    return sha256Hex(JSON.stringify([model, protocol, baseUrl, version, size]), DIGEST_DIGITS);
  }

  function facts(first?: string): { models: ModelInfo[] } {
    const names = new Set([
      first,
      defaultModel(),
      childModel(),
      ...connections.all().map(({ name, model }) => model && `${name}/${model}`),
      ...preferences.overrides.keys(),
    ]);
    const models = [...names].flatMap((model) => {
      if (!model) return [];
      const rates = ratesFor(model);
      const price = rates ? priceOf(rates) : null;
      const stored = preferences.overrides.get(model);
      return {
        model,
        price,
        contextTokens: contextTokens(model) ?? null,
        override: stored
          ? { model, price: stored.price, contextTokens: stored.contextTokens }
          : null,
        version: stored?.version ?? NO_VERSION,
      };
    });
    return { models };
  }

  function endpointFor(model: string): ModelEndpoint {
    try {
      const { name, protocol, baseUrl, apiKey } = connections.resolve(model);
      return { name, protocol, url: new URL(baseUrl), apiKey };
    } catch (error) {
      throw new ModelError(errorMessage(error), undefined, { needsPerson: true });
    }
  }

  function settings(principal: Principal): ModelSettings {
    authorize(principal, { action: "see-settings" });
    const showsAddresses = may(principal, MANAGE);
    return {
      defaultModel: defaultModel(),
      isDefaultFixed: connections.fixedModel !== undefined,
      childModel: childModel() ?? null,
      version: preferences.defaults.version,
      connections: connections
        .all()
        .map(({ name, protocol, baseUrl, model, apiKey, source, version }) => ({
          name,
          protocol,
          ...(showsAddresses && { baseUrl }),
          model,
          hasKey: Boolean(apiKey),
          source,
          version,
        })),
    };
  }

  return {
    defaultModel,
    check(name) {
      if (name !== TOUR_MODEL) connections.resolve(name);
    },
    childModel,
    choices: (own) => facts(own).models.filter(({ model }) => model === own || ifServed(model)),
    contextTokens,
    revisionOf,
    hasWebSearch(name) {
      const protocol = connectionOf(name)?.protocol ?? "chat-completions";
      return hasWebSearch(protocol, splitModelName(name)?.modelId ?? "");
    },
    costOf(name, tokens) {
      if (name === TOUR_MODEL) return 0;
      const rates = ratesFor(name);
      return rates ? computeCost(rates, tokens) : null;
    },
    fingerprintOf(name) {
      const { protocol, baseUrl, apiKey, version } = connectionOf(name) ?? {};
      const parts = [options.secret, name, protocol, baseUrl, apiKey, version];
      return sha256Hex(JSON.stringify(parts), DIGEST_DIGITS);
    },
    onChange: (listener) => void listeners.push(listener),
    async call(request, listener, signal) {
      const { model } = request.profile;
      if (model === TOUR_MODEL) return callTour(options.clock, request, listener, signal);
      return client.call(endpointFor(model), request, listener, signal, revisionOf(model));
    },
    settings,
    async save(principal, name, input) {
      authorize(principal, MANAGE);
      await connections.save(principal, name, input);
      announceChange();
      return settings(principal);
    },
    async remove(principal, name, version) {
      authorize(principal, MANAGE);
      await connections.remove(principal, name, version);
      announceChange();
    },
    async test(principal, name, input) {
      authorize(principal, MANAGE);
      const apiKey = connections.keyFor(name, input);
      const protocol = connections.protocolFor(name, input);
      const endpoint = { name, protocol, url: new URL(input.baseUrl), apiKey };
      return probeEndpoint(options, endpoint, `${name}/${input.model}`);
    },
    async setDefaults(principal, defaults) {
      authorize(principal, MANAGE);
      if (defaults.defaultModel && connections.fixedModel) {
        throw new Problem(409, "SKEIN_MODEL sets the default model. Change it there.");
      }
      for (const model of [defaults.defaultModel, defaults.childModel]) {
        if (model) connections.resolve(model);
      }
      await preferences.setDefaults(principal, defaults);
      announceChange();
      return settings(principal);
    },
    facts(principal) {
      authorize(principal, MANAGE);
      return facts();
    },
    async setOverride(principal, override) {
      authorize(principal, MANAGE);
      if (!preferences.overrides.get(override.model)) connections.resolve(override.model);
      await preferences.setOverride(principal, override);
      return facts();
    },
  };
}
