import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parse as parseEnv } from "dotenv";
import { z } from "zod";
import type { OidcSettings } from "@/lib/access/oidc-client";
import { DEFAULT_LIMITS, type Limits } from "@/lib/domain/limits";
import { parseInput } from "@/lib/domain/requests";
import { readEnvironment, type Environment } from "@/lib/models/environment";
import { oidcSettingsFrom } from "../oidc-settings";
import { isException } from "@/lib/net/address-policy";
import type { DatabaseAddress } from "./database";
import { readOperatorFile, type OperatorFile } from "./operator-file";

export interface Settings {
  host: string;
  /** With 0, the system picks a free one. */
  port: number;
  /** Null if it is the listening address. */
  publicUrl: string | null;
  /** How many proxies stand in front, whose X-Forwarded-For is believed. */
  proxies: number;
  dataFolder: string;
  database: DatabaseAddress;
  /** Null if the database is remote. */
  databaseFile: string | null;
  apiKey: string | null;
  shell: { isReal: boolean; network: boolean };
  oidc: OidcSettings | null;
  limits: Limits;
  /** Host names, addresses and ranges that may be fetched although they are not public. */
  allowedPrivate: string[];
  operatorFile: OperatorFile;
  /** Every variable that has a value. The models read their own from it. */
  environment: Environment;
}

const TREES_AT_FULL_SPEED = DEFAULT_LIMITS.maxRunningTotal / DEFAULT_LIMITS.maxRunning;

function wholeNumber(min: number, max = Infinity): z.ZodType<number, string> {
  const range = max === Infinity ? `${min} or more` : `from ${min} to ${max}`;
  return z
    .string()
    .refine(
      (text) => /^\d{1,15}$/.test(text) && Number(text) >= min && Number(text) <= max,
      `must be a whole number, ${range}`,
    )
    .transform(Number);
}

function isOrigin(text: string): boolean {
  return /^https?:\/\/[^/?#@]+\/?$/i.test(text) && URL.canParse(text);
}

function isDatabaseUrl(text: string): boolean {
  return /^(file:(?!:|\/\/[^/]|$)|(libsql|https?|wss?):\/\/)/.test(text) && URL.canParse(text);
}

const variables = z.object({
  PORT: wholeNumber(0, 65_535).default(3000),
  SKEIN_HOST: z.string().default("127.0.0.1"),
  SKEIN_URL: z
    .string()
    .refine(isOrigin, "must be an address with no path, such as https://skein.example.com")
    .optional(),
  SKEIN_PROXIES: wholeNumber(0, 10).default(0),
  SKEIN_DATA: z.string().default("data"),
  SKEIN_DATABASE_URL: z
    .string()
    .refine(isDatabaseUrl, "must be a libSQL address, such as file:skein.db or libsql://host")
    .optional(),
  SKEIN_DATABASE_TOKEN: z.string().optional(),
  SKEIN_API_KEY: z
    .string()
    .regex(/^[ -~]+$/, "must be printable ASCII, to fit in a header")
    .optional(),
  SKEIN_SHELL: z.enum(["simulated", "real"], "must be simulated or real").default("simulated"),
  SKEIN_SHELL_NETWORK: z.stringbool("must be true or false").default(false),
  SKEIN_ALLOW_PRIVATE: z
    .string()
    .transform((text) => text.toLowerCase().match(/[^\s,]+/g) ?? [])
    .refine(
      (entries) => entries.every(isException),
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
  SKEIN_BUDGET_USD: z
    .string()
    .refine(
      (text) => /^\d{0,12}\.?\d{1,9}$/.test(text) && Number(text) > 0,
      "must be a number of dollars above 0, such as 20 or 0.50",
    )
    .transform(Number)
    .default(DEFAULT_LIMITS.budgetUsd),
});

/** Adds the working folder's `.env` to the environment, where libraries find it too. */
export function loadSettings(): Settings {
  if (existsSync(".env")) {
    // Node 20's own parser loses the variable that follows a line of spaces.
    const saved = parseEnv(new TextDecoder().decode(readFileSync(".env")));
    for (const [name, value] of Object.entries(saved)) process.env[name] ??= value;
  }
  return settingsFrom(process.env);
}

/** Throws a Problem that names each variable that is wrong. An empty one counts as unset. */
export function settingsFrom(given: Environment): Settings {
  const environment = Object.fromEntries(
    Object.entries(given).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
  const values = parseInput(variables, environment);
  // A wrong model setting should stop a start before it builds anything or takes a database over.
  readEnvironment(environment);
  const dataFolder = resolve(values.SKEIN_DATA);
  const url = values.SKEIN_DATABASE_URL ?? pathToFileURL(join(dataFolder, "skein.db")).href;
  return {
    host: values.SKEIN_HOST,
    port: values.PORT,
    publicUrl: values.SKEIN_URL ? new URL(values.SKEIN_URL).origin : null,
    proxies: values.SKEIN_PROXIES,
    dataFolder,
    database: { url, authToken: values.SKEIN_DATABASE_TOKEN },
    databaseFile: fileAt(url),
    apiKey: values.SKEIN_API_KEY ?? null,
    oidc: oidcSettingsFrom(environment),
    shell: { isReal: values.SKEIN_SHELL === "real", network: values.SKEIN_SHELL_NETWORK },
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
    },
    allowedPrivate: values.SKEIN_ALLOW_PRIVATE,
    operatorFile: readOperatorFile(dataFolder),
    environment,
  };
}

/** libSQL takes `file:skein.db` to be in the working folder. */
function fileAt(url: string): string | null {
  return url.startsWith("file:") ? fileURLToPath(new URL(url, pathToFileURL("./"))) : null;
}
