import { authorize } from "@/lib/access/policy";
import type { Clock } from "@/lib/domain/clock";
import {
  TOUR_MODEL,
  type ConnectionInput,
  type ConnectionTest,
  type ModelSettings,
} from "@/lib/domain/models";
import type { Principal } from "@/lib/domain/principal";
import { messageOf } from "@/lib/domain/problem";
import type { Database } from "@/lib/store/connection";
import { callChatCompletions, completionsUrl } from "./chat-completions/client";
import { Connections } from "./connections";
import { splitModelName, type Endpoint } from "./endpoint";
import { readEnvironment, type Environment } from "./environment";
import { ModelError, type Models } from "./model";
import { costAt, PriceList, type Listing, type LoadPriceList } from "./price-list";
import { probe } from "./probe";
import { SavedConnections } from "./saved-connections";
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

/** What the engine calls, and what people can do about it. */
export interface ManagedModels extends Models {
  settings(principal: Principal): ModelSettings;
  /** Also makes its model the default, unless `SKEIN_MODEL` fixes that. */
  save(principal: Principal, name: string, input: ConnectionInput): Promise<ModelSettings>;
  remove(principal: Principal, name: string): Promise<void>;
  /** Tries what `save` would store, and stores nothing. */
  test(principal: Principal, name: string, input: ConnectionInput): Promise<ConnectionTest>;
}

const MANAGE = { action: "manage-settings" } as const;

function mayManage(principal: Principal): boolean {
  try {
    authorize(principal, MANAGE);
    return true;
  } catch {
    return false;
  }
}

/** Rejects with a Problem that names the variable if the environment is malformed. */
export async function openModels(options: ModelsOptions): Promise<ManagedModels> {
  const connections = new Connections(
    readEnvironment(options.environment),
    await SavedConnections.load(options.database, options.secret),
  );

  const priceList = new PriceList(options.loadPriceList, options.clock);

  function listingOf(model: string): Listing | undefined {
    const parts = splitModelName(model);
    const seller = connections.all().find(({ name }) => name === parts?.connection);
    return seller && priceList.find(seller, parts!.modelId);
  }

  function endpointFor(model: string): Endpoint {
    try {
      const { name, baseUrl, apiKey } = connections.serving(model);
      return { name, url: completionsUrl(baseUrl), apiKey };
    } catch (error) {
      throw new ModelError(messageOf(error));
    }
  }

  function settings(principal: Principal): ModelSettings {
    const showsAddresses = mayManage(principal);
    return {
      defaultModel: connections.defaultModel(),
      connections: connections.all().map(({ name, baseUrl, model, apiKey, source }) => ({
        name,
        ...(showsAddresses && { baseUrl }),
        model,
        hasKey: Boolean(apiKey),
        source,
      })),
    };
  }

  return {
    defaultModel: () => connections.defaultModel(),
    check(name) {
      if (name !== TOUR_MODEL) connections.serving(name);
    },
    childModel: () => undefined,
    contextTokens: (name) => listingOf(name)?.contextTokens,
    hasWebSearch: () => false,
    costOf(name, tokens) {
      if (name === TOUR_MODEL) return 0;
      const listing = listingOf(name);
      return listing ? costAt(listing.rates, tokens) : null;
    },
    async call(request, listener, signal) {
      const { model } = request.profile;
      if (model === TOUR_MODEL) return callTour(options.clock, request, listener, signal);
      return callChatCompletions(options, endpointFor(model), request, listener, signal);
    },
    settings,
    async save(principal, name, input) {
      authorize(principal, MANAGE);
      await connections.save(name, input);
      return settings(principal);
    },
    async remove(principal, name) {
      authorize(principal, MANAGE);
      await connections.remove(name);
    },
    async test(principal, name, input) {
      authorize(principal, MANAGE);
      const apiKey = connections.keyFor(name, input);
      const endpoint = { name, url: completionsUrl(input.baseUrl), apiKey };
      return probe(options, endpoint, `${name}/${input.model}`);
    },
  };
}
