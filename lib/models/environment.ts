import { z } from "zod";
import { CONNECTION_PRESETS } from "@/lib/domain/model-presets";
import { apiKey, baseUrl, modelId } from "@/lib/domain/models";
import { parseInput } from "@/lib/domain/requests";
import { NO_VERSION } from "@/lib/domain/resource";
import { TOUR_MODEL } from "@/lib/domain/tour";
import { splitModelName } from "./endpoint";
import type { ConnectionWithKey } from "./saved-connections";

export type Environment = Record<string, string | undefined>;

export const modelEnvSchema = z.object({
  SKEIN_MODEL: modelId
    .refine(splitModelName, 'must be "connection/model", such as openai/gpt-5')
    .refine((name) => name !== TOUR_MODEL, "cannot be the tour, which is only a script")
    .optional(),
  OPENAI_BASE_URL: baseUrl.optional(),
  OPENAI_API_KEY: apiKey.optional(),
  ANTHROPIC_BASE_URL: baseUrl.optional(),
  ANTHROPIC_API_KEY: apiKey.optional(),
  GOOGLE_GEMINI_BASE_URL: baseUrl.optional(),
  GEMINI_API_KEY: apiKey.optional(),
});

export interface EnvironmentModels {
  /** The default model, which the browser then cannot change. */
  fixedModel: string | undefined;
  connections: ConnectionWithKey[];
}

/** Throws a Problem that names the variable if one is malformed. A blank one counts as unset. */
export function readModelEnvironment(environment: Environment): EnvironmentModels {
  const filled = Object.entries(environment).filter(([, value]) => value?.trim());
  const values = parseInput(modelEnvSchema, Object.fromEntries(filled));
  const fixed = splitModelName(values.SKEIN_MODEL ?? "");

  function connectionTo(
    name: keyof typeof CONNECTION_PRESETS,
    address?: string,
    key?: string,
  ): ConnectionWithKey[] {
    if (!address && !key) return [];
    const preset = CONNECTION_PRESETS[name];
    // Most servers that OPENAI_BASE_URL points at know only the older protocol.
    const protocol = name === "openai" && address ? "chat-completions" : preset.protocol;
    const model = fixed?.connection === name ? fixed.modelId : "";
    const access = { baseUrl: address ?? preset.baseUrl, apiKey: key ?? "" };
    return [{ name, protocol, ...access, model, version: NO_VERSION, source: "environment" }];
  }

  return {
    fixedModel: values.SKEIN_MODEL,
    connections: [
      ...connectionTo("openai", values.OPENAI_BASE_URL, values.OPENAI_API_KEY),
      ...connectionTo("anthropic", values.ANTHROPIC_BASE_URL, values.ANTHROPIC_API_KEY),
      ...connectionTo("google", values.GOOGLE_GEMINI_BASE_URL, values.GEMINI_API_KEY),
    ],
  };
}
