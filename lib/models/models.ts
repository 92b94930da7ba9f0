import { Audit } from "@/lib/access/audit";
import { authorize, may } from "@/lib/access/policy";
import type { Clock } from "@/lib/domain/clock";
import {
  type ConnectionInput,
  type ConnectionTest,
  type ModelDefaults,
  type ModelFacts,
  type ModelOverride,
  type ModelSettings,
} from "@/lib/domain/models";
import { TOUR_MODEL } from "@/lib/domain/tour";
import type { Principal } from "@/lib/domain/principal";
import { messageOf, Problem } from "@/lib/domain/problem";
import type { Database } from "@/lib/store/connection";
import { Client, hasWebSearch } from "./client";
import { Connections } from "./connections";
import { splitModelName, type Endpoint } from "./endpoint";
import { readEnvironment, type Environment } from "./environment";
import { ModelError, type Models } from "./model";
import { Preferences } from "./preferences";
import {
  costAt,
  PriceList,
  priceOf,
  ratesOf,
  type Listing,
  type LoadPriceList,
} from "./price-list";
import { probe } from "./probe";
import { SavedConnections, type Connection } from "./saved-connections";
import { callTour } from "./tour/tour";
import type { Transport } from "./transport";

export interface ModelsOptions {
  database: Database;
  /** Encrypts the keys that are stored. */
  secret: string;
  environment: Environment;
  transport: Transport;
  clock: Clock;
  loadPriceList: LoadPriceList;
}

/** The models that the engine calls, plus the operations that configure them. */
export interface ManagedModels extends Models {
  settings(principal: Principal): ModelSettings;
  /** Also makes its model the default, unless one has been chosen. */
  save(principal: Principal, name: string, input: ConnectionInput): Promise<ModelSettings>;
  remove(principal: Principal, name: string): Promise<void>;
  /** Tries what `save` would store, and stores nothing. */
  test(principal: Principal, name: string, input: ConnectionInput): Promise<ConnectionTest>;
  setDefaults(principal: Principal, defaults: ModelDefaults): Promise<ModelSettings>;
  /** The price and context size of each model that the settings name. */
  facts(principal: Principal): { models: ModelFacts[] };
  /** Replaces the model's override. One that sets nothing removes it. */
  override(principal: Principal, override: ModelOverride): Promise<{ models: ModelFacts[] }>;
}

const MANAGE = { action: "manage-settings" } as const;

/** Rejects with a Problem that names the variable if the environment is malformed. */
export async function openModels(options: ModelsOptions): Promise<ManagedModels> {
  const connections = new Connections(
    readEnvironment(options.environment),
    await SavedConnections.load(options.database, options.secret),
  );

  const preferences = await Preferences.load(options.database);
  const priceList = new PriceList(options.loadPriceList, options.clock);
  const client = new Client(options);
  const audit = new Audit(options.database, options.clock);

  const connectionOf = (model: string): Connection | undefined =>
    connections.find(splitModelName(model)?.connection);

  /** A chosen model is ignored while its connection does not exist. */
  const ifServed = (model: string | null): string | undefined =>
    model !== null && connectionOf(model) ? model : undefined;

  const defaultModel = (): string | null =>
    connections.fixedModel ?? ifServed(preferences.defaultModel) ?? connections.latestModel();

  const childModel = (): string | undefined => ifServed(preferences.childModel);

  function listingOf(model: string): Listing | undefined {
    const seller = connectionOf(model);
    return seller && priceList.find(seller, splitModelName(model)!.modelId);
  }

  function ratesFor(model: string): Listing["rates"] | undefined {
    const price = preferences.overrideOf(model)?.price;
    return price ? ratesOf(price) : listingOf(model)?.rates;
  }

  function contextTokens(model: string): number | undefined {
    const chosen = preferences.overrideOf(model)?.contextTokens;
    return chosen ?? listingOf(model)?.contextTokens;
  }

  function facts(): { models: ModelFacts[] } {
    const names = new Set([
      defaultModel(),
      childModel(),
      ...connections.all().map(({ name, model }) => model && `${name}/${model}`),
      ...preferences.overrides.map(({ model }) => model),
    ]);
    const models = [...names].flatMap((model) => {
      if (!model) return [];
      const rates = ratesFor(model);
      const price = rates ? priceOf(rates) : null;
      const override = preferences.overrideOf(model) ?? null;
      return { model, price, contextTokens: contextTokens(model) ?? null, override };
    });
    return { models };
  }

  function endpointFor(model: string): Endpoint {
    try {
      const { name, protocol, baseUrl, apiKey } = connections.serving(model);
      return { name, protocol, url: new URL(baseUrl), apiKey };
    } catch (error) {
      throw new ModelError(messageOf(error));
    }
  }

  function settings(principal: Principal): ModelSettings {
    const showsAddresses = may(principal, MANAGE);
    return {
      defaultModel: defaultModel(),
      isDefaultFixed: connections.fixedModel !== undefined,
      childModel: childModel() ?? null,
      connections: connections.all().map(({ name, protocol, baseUrl, model, apiKey, source }) => ({
        name,
        protocol,
        ...(showsAddresses && { baseUrl }),
        model,
        hasKey: Boolean(apiKey),
        source,
      })),
    };
  }

  return {
    defaultModel,
    check(name) {
      if (name !== TOUR_MODEL) connections.serving(name);
    },
    childModel,
    contextTokens,
    hasWebSearch(name) {
      const protocol = connectionOf(name)?.protocol ?? "chat-completions";
      return hasWebSearch(protocol, splitModelName(name)?.modelId ?? "");
    },
    costOf(name, tokens) {
      if (name === TOUR_MODEL) return 0;
      const rates = ratesFor(name);
      return rates ? costAt(rates, tokens) : null;
    },
    async call(request, listener, signal) {
      const { model } = request.profile;
      if (model === TOUR_MODEL) return callTour(options.clock, request, listener, signal);
      return client.call(endpointFor(model), request, listener, signal);
    },
    settings,
    async save(principal, name, input) {
      authorize(principal, MANAGE);
      await connections.save(name, input, audit.settingEntry(principal, `models/${name}`));
      return settings(principal);
    },
    async remove(principal, name) {
      authorize(principal, MANAGE);
      await connections.remove(name, audit.settingEntry(principal, `models/${name}`, "removed"));
    },
    async test(principal, name, input) {
      authorize(principal, MANAGE);
      const apiKey = connections.keyFor(name, input);
      const protocol = connections.protocolFor(name, input);
      const endpoint = { name, protocol, url: new URL(input.baseUrl), apiKey };
      return probe(options, endpoint, `${name}/${input.model}`);
    },
    async setDefaults(principal, defaults) {
      authorize(principal, MANAGE);
      if (defaults.defaultModel && connections.fixedModel) {
        throw new Problem(409, "SKEIN_MODEL sets the default model. Change it there.");
      }
      for (const model of Object.values(defaults)) if (model) connections.serving(model);
      await preferences.setDefaults(defaults, audit.settingEntry(principal, "default models"));
      return settings(principal);
    },
    facts(principal) {
      authorize(principal, MANAGE);
      return facts();
    },
    async override(principal, override) {
      authorize(principal, MANAGE);
      if (!preferences.overrideOf(override.model)) connections.serving(override.model);
      const entry = audit.settingEntry(principal, `prices/${override.model}`);
      await preferences.setOverride(override, entry);
      return facts();
    },
  };
}
