import { z } from "zod";

/** The scripted model behind the tour. It needs no connection, and is never the default. */
export const TOUR_MODEL = "scripted/tour";

const MAX_CONNECTION_NAME_CHARS = 40;
const MAX_MODEL_ID_CHARS = 150;
const MAX_ADDRESS_CHARS = 2_000;
const MAX_API_KEY_CHARS = 8_000;

/** An endpoint that serves models. Each is named `name/model`, for any model id it knows. */
export interface ModelConnection {
  name: string;
  /** Only for those who may manage settings. */
  baseUrl?: string;
  /** The model chosen with the connection. Empty if the environment names none. */
  model: string;
  hasKey: boolean;
  /** The browser cannot change or remove what the environment sets. */
  source: "environment" | "browser";
}

export interface ModelSettings {
  defaultModel: string | null;
  connections: ModelConnection[];
}

export interface ConnectionTest {
  reply: string;
}

export const connectionName = z
  .string()
  .max(MAX_CONNECTION_NAME_CHARS, `must be at most ${MAX_CONNECTION_NAME_CHARS} characters`)
  .regex(/^[a-z\d][\w.-]*$/i, "must start with a letter or digit, and hold only those and . _ -");

/** An address as people paste it, reduced to the part that `/chat/completions` follows. */
export const baseUrl = z
  .string()
  .trim()
  .max(MAX_ADDRESS_CHARS, `must be at most ${MAX_ADDRESS_CHARS} characters`)
  .pipe(
    z.url({
      protocol: /^https?$/,
      error: "must be an address that starts with http:// or https://",
    }),
  )
  .transform((text) => new URL(text))
  .refine((url) => !url.username && !url.password, "must not hold a user name or password")
  .transform(({ origin, pathname, search }) => {
    const path = pathname.replace(/\/+/g, "/").replace(/(\/chat\/completions)?\/?$/, "");
    return origin + path + search;
  });

export const modelId = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(MAX_MODEL_ID_CHARS, `must be at most ${MAX_MODEL_ID_CHARS} characters`)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "must not hold control characters");

export const apiKey = z
  .string()
  .trim()
  .max(MAX_API_KEY_CHARS, `must be at most ${MAX_API_KEY_CHARS} characters`)
  .regex(/^[!-~]*$/, "must be the key alone, with no spaces or characters outside ASCII");

export const connectionInput = z.strictObject({
  baseUrl,
  model: modelId,
  /** Absent keeps the stored key, if the address is the same. Empty means no key. */
  apiKey: apiKey.optional(),
});
export type ConnectionInput = z.infer<typeof connectionInput>;
