import type { UseQueryResult } from "@tanstack/react-query";
import type { ModelSettings } from "@/lib/domain/models";
import { TOUR_MODEL } from "@/lib/domain/tour";
import { useResource } from "./resource";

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
  return useResource("GET /models");
}
