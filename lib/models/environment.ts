import { z } from "zod";
import { apiKey, baseUrl, modelId, TOUR_MODEL } from "@/lib/domain/models";
import { parseInput } from "@/lib/domain/requests";
import { splitModelName } from "./endpoint";
import type { Connection } from "./saved-connections";

export type Environment = Record<string, string | undefined>;

const OPENAI_ADDRESS = "https://api.openai.com/v1";

const variables = z.object({
  SKEIN_MODEL: modelId
    .refine(splitModelName, 'must be "connection/model", such as openai/gpt-5')
    .refine((name) => name !== TOUR_MODEL, "cannot be the tour, which is only a script")
    .optional(),
  OPENAI_BASE_URL: baseUrl.optional(),
  OPENAI_API_KEY: apiKey.optional(),
});

export interface EnvironmentModels {
  /** The default model, which the browser then cannot change. */
  fixedModel: string | undefined;
  connections: Connection[];
}

/** Throws a Problem that names the variable if one is malformed. A blank one counts as unset. */
export function readEnvironment(environment: Environment): EnvironmentModels {
  const filled = Object.entries(environment).filter(([, value]) => value?.trim());
  const { SKEIN_MODEL, OPENAI_BASE_URL, OPENAI_API_KEY } = parseInput(
    variables,
    Object.fromEntries(filled),
  );
  if (!OPENAI_BASE_URL && !OPENAI_API_KEY) return { fixedModel: SKEIN_MODEL, connections: [] };

  const fixed = splitModelName(SKEIN_MODEL ?? "");
  const openai: Connection = {
    name: "openai",
    baseUrl: OPENAI_BASE_URL ?? OPENAI_ADDRESS,
    model: fixed?.connection === "openai" ? fixed.modelId : "",
    apiKey: OPENAI_API_KEY ?? "",
    source: "environment",
  };
  return { fixedModel: SKEIN_MODEL, connections: [openai] };
}
