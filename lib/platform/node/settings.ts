import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { z } from "zod";
import { parseInput } from "@/lib/domain/requests";
import { oidcVariables } from "@/lib/host/oidc-settings";
import {
  teamSettingsOf,
  teamVariables,
  wholeNumber,
  withoutEmptyVariables,
  type TeamSettings,
} from "@/lib/host/settings";
import { modelEnvSchema, type Environment } from "@/lib/models/environment";
import { printable } from "@/lib/util/printable";
import { readEnvFile } from "./env-file";
import { readOperatorFile, type OperatorFile } from "./operator-file";
import type { DatabaseAddress } from "./storage/database";
import { traceProtocolFrom, type TraceProtocol } from "./tracing/settings";
import { unknownSettingWarnings } from "./unknown-settings";

export interface DataLocation {
  dataFolder: string;
  database: DatabaseAddress;
  /** Null if the database is remote. */
  databaseFile: string | null;
}

export interface Settings extends TeamSettings, DataLocation {
  host: string;
  /** With 0, the system picks a free one. */
  port: number;
  shell: { isReal: boolean; network: boolean };
  operatorFile: OperatorFile;
  /** Null if no traces are sent. */
  traces: TraceProtocol | null;
}

function isDatabaseUrl(text: string): boolean {
  return /^(file:(?!:|\/\/[^/]|$)|(libsql|https?|wss?):\/\/)/.test(text) && URL.canParse(text);
}

const dataVariables = z.object({
  SKEIN_DATA: z.string().default("data"),
  SKEIN_DATABASE_URL: z
    .string()
    .refine(isDatabaseUrl, "must be a libSQL address, such as file:skein.db or libsql://host")
    .optional(),
  SKEIN_DATABASE_TOKEN: z.string().optional(),
});

const variables = teamVariables.extend({
  PORT: wholeNumber(0, 65_535).default(3000),
  SKEIN_HOST: z.string().default("127.0.0.1"),
  ...dataVariables.shape,
  SKEIN_SHELL: z.enum(["simulated", "real"], "must be simulated or real").default("simulated"),
  SKEIN_SHELL_NETWORK: z.stringbool("must be true or false").default(false),
});

export const SETTING_NAMES = [variables, modelEnvSchema, oidcVariables].flatMap(({ shape }) =>
  Object.keys(shape),
);

export function loadSettings(alsoKnown: string[] = []): Settings {
  return parseSettings(loadEnvironment(alsoKnown));
}

/** For a backup or a restore, which no other mistake, such as a damaged `skein.json`, may stop. */
export function loadDataLocation(): DataLocation {
  return dataLocationOf(parseInput(dataVariables, withoutEmptyVariables(loadEnvironment([]))));
}

/** Adds the working folder's `.env` to the environment, where libraries find it too. */
function loadEnvironment(alsoKnown: string[]): Environment {
  for (const [name, value] of Object.entries(readEnvFile(".env"))) process.env[name] ??= value;
  for (const warning of unknownSettingWarnings(process.env, [...SETTING_NAMES, ...alsoKnown])) {
    console.error(`skein: ${printable(warning)}`);
  }
  return process.env;
}

/** Throws a Problem that names each variable that is wrong. An empty one counts as unset. */
export function parseSettings(given: Environment): Settings {
  const environment = withoutEmptyVariables(given);
  const values = parseInput(variables, environment);
  const location = dataLocationOf(values);
  return {
    ...teamSettingsOf(values, environment),
    host: values.SKEIN_HOST,
    port: values.PORT,
    ...location,
    shell: { isReal: values.SKEIN_SHELL === "real", network: values.SKEIN_SHELL_NETWORK },
    traces: traceProtocolFrom(environment),
    operatorFile: readOperatorFile(location.dataFolder),
  };
}

function dataLocationOf(values: z.infer<typeof dataVariables>): DataLocation {
  const dataFolder = resolve(values.SKEIN_DATA);
  const url = values.SKEIN_DATABASE_URL ?? pathToFileURL(join(dataFolder, "skein.db")).href;
  const database = { url, authToken: values.SKEIN_DATABASE_TOKEN };
  return { dataFolder, database, databaseFile: fileAt(url) };
}

/** libSQL takes `file:skein.db` to be in the working folder. */
function fileAt(url: string): string | null {
  return url.startsWith("file:") ? fileURLToPath(new URL(url, pathToFileURL("./"))) : null;
}
