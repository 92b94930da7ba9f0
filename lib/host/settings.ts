import { z } from "zod";
import type { OidcSettings } from "@/lib/accounts/oidc-client";
import { wordList } from "@/lib/domain/input-fields";
import { DEFAULT_LIMITS, type Limits } from "@/lib/domain/limits";
import { readModelEnvironment, type Environment } from "@/lib/models/environment";
import { isValidException } from "@/lib/net/address-policy";
import { oidcSettingsFrom } from "./oidc-settings";

/** The settings that mean the same on every platform. */
export interface TeamSettings {
  /** Null if it is the listening address. */
  publicUrl: string | null;
  /** The number of reverse proxies whose X-Forwarded-For is trusted. */
  proxies: number;
  apiKey: string | null;
  oidc: OidcSettings | null;
  limits: Limits;
  /** Host names, addresses and ranges that may be fetched although they are not public. */
  allowedPrivate: string[];
  /** Every variable that has a value. The models read their own from it. */
  environment: Environment;
}

const TREES_AT_FULL_SPEED = DEFAULT_LIMITS.maxRunningTotal / DEFAULT_LIMITS.maxRunning;

export function wholeNumber(min: number, max = Infinity): z.ZodType<number, string> {
  const range = max === Infinity ? `${min} or more` : `from ${min} to ${max}`;
  return z
    .string()
    .refine(
      (text) => /^\d{1,15}$/.test(text) && Number(text) >= min && Number(text) <= max,
      `must be a whole number, ${range}`,
    )
    .transform(Number);
}

const dollars = z
  .string()
  .refine(
    (text) => /^\d{0,12}\.?\d{1,9}$/.test(text) && Number(text) > 0,
    "must be a number of dollars above 0, such as 20 or 0.50",
  )
  .transform(Number);

function isOrigin(text: string): boolean {
  return /^https?:\/\/[^/?#@]+\/?$/i.test(text) && URL.canParse(text);
}

export const teamVariables = z.object({
  SKEIN_URL: z
    .string()
    .refine(isOrigin, "must be an address with no path, such as https://skein.example.com")
    .optional(),
  SKEIN_PROXIES: wholeNumber(0, 10).default(0),
  SKEIN_API_KEY: z
    .string()
    .regex(/^[ -~]+$/, "must be printable ASCII, to fit in a header")
    .optional(),
  SKEIN_ALLOW_PRIVATE: wordList
    .refine(
      (entries) => entries.every(isValidException),
      "must list host names, addresses or ranges, such as wiki.internal,10.0.0.0/8",
    )
    .default([]),
  SKEIN_MAX_RUNNING: wholeNumber(1).default(DEFAULT_LIMITS.maxRunning),
  SKEIN_MAX_RUNNING_TOTAL: wholeNumber(1).optional(),
  SKEIN_MAX_DEPTH: wholeNumber(0).default(DEFAULT_LIMITS.maxDepth),
  SKEIN_MAX_CHILDREN: wholeNumber(0).default(DEFAULT_LIMITS.maxChildren),
  SKEIN_MAX_STEPS: wholeNumber(1).default(DEFAULT_LIMITS.maxSteps),
  SKEIN_RESUME_ATTEMPTS: wholeNumber(0).default(DEFAULT_LIMITS.resumeAttempts),
  SKEIN_BUDGET_CALLS: wholeNumber(1).default(DEFAULT_LIMITS.budgetCalls),
  SKEIN_BUDGET_TOKENS: wholeNumber(1).default(DEFAULT_LIMITS.budgetTokens),
  SKEIN_BUDGET_USD: dollars.default(DEFAULT_LIMITS.budgetUsd),
  SKEIN_DAILY_TOKENS: wholeNumber(1).default(DEFAULT_LIMITS.dailyTokens),
  SKEIN_DAILY_USD: dollars.default(DEFAULT_LIMITS.dailyUsd),
});

/** An empty variable counts as unset. */
export function withoutEmptyVariables(given: Environment): Record<string, string> {
  return Object.fromEntries(
    Object.entries(given).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
}

/** Throws a Problem that names a wrong variable of the models or of single sign-on. */
export function teamSettingsOf(
  values: z.infer<typeof teamVariables>,
  environment: Record<string, string>,
): TeamSettings {
  // A wrong model setting should stop a start before it builds anything or takes a database over.
  readModelEnvironment(environment);
  return {
    publicUrl: values.SKEIN_URL ? new URL(values.SKEIN_URL).origin : null,
    proxies: values.SKEIN_PROXIES,
    apiKey: values.SKEIN_API_KEY ?? null,
    oidc: oidcSettingsFrom(environment),
    limits: {
      maxRunning: values.SKEIN_MAX_RUNNING,
      maxRunningTotal:
        values.SKEIN_MAX_RUNNING_TOTAL ?? values.SKEIN_MAX_RUNNING * TREES_AT_FULL_SPEED,
      maxDepth: values.SKEIN_MAX_DEPTH,
      maxChildren: values.SKEIN_MAX_CHILDREN,
      maxSteps: values.SKEIN_MAX_STEPS,
      resumeAttempts: values.SKEIN_RESUME_ATTEMPTS,
      budgetCalls: values.SKEIN_BUDGET_CALLS,
      budgetTokens: values.SKEIN_BUDGET_TOKENS,
      budgetUsd: values.SKEIN_BUDGET_USD,
      dailyTokens: values.SKEIN_DAILY_TOKENS,
      dailyUsd: values.SKEIN_DAILY_USD,
    },
    allowedPrivate: values.SKEIN_ALLOW_PRIVATE,
    environment,
  };
}
