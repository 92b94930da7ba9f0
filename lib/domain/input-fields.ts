import { z } from "zod";
import { isJsonObject, type JsonObject } from "@/lib/util/json";

const MAX_ADDRESS_CHARS = 2_000;

export const NO_CONTROL_CHARS = z.regex(/^[^\p{Cc}\p{Cs}]*$/u, "must not hold control characters");

export function boundedText(maxChars: number, text = z.string()): z.ZodString {
  return text.max(maxChars, `must be at most ${maxChars.toLocaleString("en-US")} characters`);
}

/** The limit holds for what is left after trimming. */
export function trimmedText(maxChars: number): z.ZodString {
  return boundedText(maxChars, z.string().trim());
}

/** `error` is the message for any other scheme. */
export function httpUrl(error: string): z.ZodType<URL, string> {
  return trimmedText(MAX_ADDRESS_CHARS)
    .pipe(z.url({ protocol: /^https?$/, error }))
    .transform((text) => new URL(text))
    .refine((url) => !url.username && !url.password, "must not hold a user name or password");
}

export function jsonObject(error: string): z.ZodType<JsonObject> {
  return z.unknown().refine(isJsonObject, error).meta({ type: "object" });
}

/** Words in lower case, from a text that has commas or spaces between them. */
export const wordList = z
  .string()
  .transform((text): string[] => text.toLowerCase().match(/[^\s,]+/g) ?? []);
