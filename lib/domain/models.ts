import { z } from "zod";
import { boundedText, httpUrl, NO_CONTROL_CHARS, trimmedText } from "./input-fields";
import type { Versioned } from "./resource";
import { expectedVersion } from "./resource-requests";

const MAX_CONNECTION_NAME_CHARS = 40;
const MAX_MODEL_ID_CHARS = 150;
const MAX_API_KEY_CHARS = 8_000;

export const PROTOCOLS = ["chat-completions", "responses", "anthropic", "google"] as const;
export type Protocol = (typeof PROTOCOLS)[number];

/** An endpoint that serves models. Each is named `name/model`, for any model id it knows. */
export interface ModelConnection extends Versioned {
  name: string;
  protocol: Protocol;
  /** Only for those who may manage settings. */
  baseUrl?: string;
  /** The model chosen with the connection. Empty if the environment names none. */
  model: string;
  hasKey: boolean;
  /** The browser cannot change or remove what the environment sets. */
  source: "environment" | "browser";
}

/** Its version is that of the two defaults. Each connection has its own. */
export interface ModelSettings extends Versioned {
  defaultModel: string | null;
  /** The environment sets the default, so the browser cannot. */
  isDefaultFixed: boolean;
  /** For children that are given no model. With null, they take their parent's. */
  childModel: string | null;
  connections: ModelConnection[];
}

/** What Skein takes to be true of a model. Its version is that of the override. */
export interface ModelInfo extends Versioned {
  model: string;
  /** For a short request. Null if it is unknown. */
  price: Price | null;
  contextTokens: number | null;
  /** What an admin has set, which wins over the maintained list. */
  override: ModelOverride | null;
}

export interface ConnectionTest {
  reply: string;
}

export const connectionName = boundedText(MAX_CONNECTION_NAME_CHARS).regex(
  /^[a-z\d][\w.-]*$/i,
  "must start with a letter or digit, and hold only those and . _ -",
);

/** An address as people paste it, reduced to the part that a protocol's own path follows. */
export const baseUrl = httpUrl("must be an address that starts with http:// or https://").transform(
  ({ origin, pathname, search }) => {
    const path = pathname
      .replace(/\/+/g, "/")
      .replace(/(\/(chat\/completions|responses|messages))?\/?$/, "");
    return origin + path + search;
  },
);

export const modelId = trimmedText(MAX_MODEL_ID_CHARS)
  .min(1, "must not be empty")
  .check(NO_CONTROL_CHARS);

export const apiKey = trimmedText(MAX_API_KEY_CHARS).regex(
  /^[!-~]*$/,
  "must be the key alone, with no spaces or characters outside ASCII",
);

export const connectionInput = z.strictObject({
  /** Absent keeps the stored one if the address is the same, and is else Chat Completions. */
  protocol: z.enum(PROTOCOLS).optional(),
  baseUrl,
  model: modelId,
  /** Absent keeps the stored key, if the address is the same. Empty means no key. */
  apiKey: apiKey.optional(),
  version: expectedVersion,
});
export type ConnectionInput = z.infer<typeof connectionInput>;

const MAX_MODEL_NAME_CHARS = MAX_CONNECTION_NAME_CHARS + 1 + MAX_MODEL_ID_CHARS;

const modelName = trimmedText(MAX_MODEL_NAME_CHARS).regex(
  /^[^/\p{Cc}\p{Cs}]+\/[^\p{Cc}\p{Cs}]+$/u,
  'must be "connection/model"',
);

/** Null goes back to having no choice. */
export const modelDefaults = z.strictObject({
  defaultModel: modelName.nullable().optional(),
  childModel: modelName.nullable().optional(),
  version: expectedVersion,
});
export type ModelDefaults = z.infer<typeof modelDefaults>;

const dollars = z.number().min(0, "must not be negative").max(1_000_000);

/** In US dollars per million tokens. Cached input costs as much as any other unless it is given. */
const price = z.strictObject({
  input: dollars,
  output: dollars,
  cachedInput: dollars.optional(),
  cacheWrite: dollars.optional(),
});
export type Price = z.infer<typeof price>;

export const modelOverride = z.strictObject({
  model: modelName,
  price: price.optional(),
  contextTokens: z.int().min(1_000, "must be 1,000 or more").max(100_000_000).optional(),
  version: expectedVersion,
});
export type ModelOverrideInput = z.infer<typeof modelOverride>;
export type ModelOverride = Omit<ModelOverrideInput, "version">;

export const usageQuery = z.object({ days: z.coerce.number().int().min(1).max(366).default(30) });
