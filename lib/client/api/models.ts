import { useMutation, useQuery, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import type {
  ConnectionInput,
  ConnectionTest,
  ModelDefaults,
  ModelInfo,
  ModelOverride,
  ModelSettings,
} from "@/lib/domain/models";
import { TOUR_MODEL } from "@/lib/domain/tour";
import { request } from "./http";
import type { Mutation } from "./mutation";

export type NamedConnection = ConnectionInput & { name: string };

const MODELS = { queryKey: ["models"] };
const PRICES = { queryKey: ["models", "prices"] };

export function isScriptedModel(model: string | null): boolean {
  return model === TOUR_MODEL;
}

/** A model's own id, without the name of its connection. */
export function shortModelName(model: string): string {
  return isScriptedModel(model) ? "Scripted model" : model.slice(model.indexOf("/") + 1);
}

/** The models on offer: the one in use, the defaults, and each connection's own. */
export function modelChoices(settings: ModelSettings | undefined, inUse: string | null): string[] {
  const connected = settings?.connections.map(({ name, model }) => model && `${name}/${model}`);
  const all = [settings?.defaultModel, ...(connected ?? []), settings?.childModel, inUse];
  return [...new Set(all.flatMap((model) => model || []))];
}

/** A name for a new connection, from its address: `https://api.mistral.ai/v1` gives "mistral". */
export function suggestConnectionName(address: string, taken: readonly string[]): string {
  const host = URL.canParse(address) ? new URL(address).hostname : "";
  if (host === "") return "";
  const labels = host.split(".");
  const isLocal = host === "localhost" || /^[\d.]+$|^\[/.test(host);
  const base = isLocal ? "local" : (labels.at(-2) ?? host);
  return uniqueName(base, taken);
}

export function uniqueName(base: string, taken: readonly string[]): string {
  let name = base;
  for (let count = 2; taken.includes(name); count++) name = `${base}-${count}`;
  return name;
}

export function useModels(): UseQueryResult<ModelSettings> {
  return useQuery({ ...MODELS, queryFn: () => request("GET /models") });
}

function useSettingsChange<Input>(
  mutationFn: (input: Input) => Promise<ModelSettings>,
): Mutation<Input, ModelSettings> {
  const client = useQueryClient();
  return useMutation({
    mutationFn,
    onSuccess(settings) {
      client.setQueryData(MODELS.queryKey, settings);
      void client.invalidateQueries(PRICES);
    },
  });
}

export function useSaveConnection(): Mutation<NamedConnection, ModelSettings> {
  return useSettingsChange(({ name, ...body }) =>
    request("PUT /models/{name}", { params: { name }, body }),
  );
}

export function useSetModelDefaults(): Mutation<ModelDefaults, ModelSettings> {
  return useSettingsChange((body) => request("PATCH /models", { body }));
}

export function useModelFacts(): UseQueryResult<ModelInfo[]> {
  return useQuery({ ...PRICES, queryFn: async () => (await request("GET /prices")).models });
}

export function useSaveModelOverride(): Mutation<ModelOverride> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (body) => request("PUT /prices", { body }),
    onSuccess: () => client.invalidateQueries(PRICES),
  });
}

export function useTestConnection(): Mutation<NamedConnection, ConnectionTest> {
  return useMutation({
    mutationFn: ({ name, ...body }) =>
      request("POST /models/{name}/test", { params: { name }, body }),
  });
}

export function useRemoveConnection(name: string): Mutation {
  const client = useQueryClient();
  return useMutation({
    mutationFn: () => request("DELETE /models/{name}", { params: { name } }),
    onSuccess: () => client.invalidateQueries(MODELS),
  });
}
