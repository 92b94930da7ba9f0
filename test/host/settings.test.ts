import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { ROOT, tempFolder } from "@/e2e/support/process";
import { DEFAULT_LIMITS } from "@/lib/domain/limits";
import { readEnvFile } from "@/lib/platform/node/env-file";
import { SETTING_NAMES, parseSettings } from "@/lib/platform/node/settings";
import { unknownSettingWarnings } from "@/lib/platform/node/unknown-settings";

test("with nothing set, Skein listens on this machine only and keeps its data in ./data", () => {
  expect(parseSettings({})).toMatchObject({
    host: "127.0.0.1",
    port: 3000,
    publicUrl: null,
    dataFolder: resolve("data"),
    databaseFile: resolve("data/skein.db"),
    apiKey: null,
    limits: DEFAULT_LIMITS,
  });
});

test("a blank variable counts as unset, so a blank key lets nobody in", () => {
  expect(parseSettings({ PORT: "", SKEIN_API_KEY: "  " })).toEqual(parseSettings({}));
});

test("each limit follows its own variable", () => {
  const { limits } = parseSettings({
    SKEIN_MAX_RUNNING: "1",
    SKEIN_MAX_RUNNING_TOTAL: "2",
    SKEIN_MAX_DEPTH: "4",
    SKEIN_MAX_CHILDREN: "5",
    SKEIN_MAX_STEPS: "6",
    SKEIN_RESUME_ATTEMPTS: "0",
    SKEIN_BUDGET_CALLS: "7",
    SKEIN_BUDGET_TOKENS: "8",
    SKEIN_BUDGET_USD: "9.5",
    SKEIN_DAILY_TOKENS: "10",
    SKEIN_DAILY_USD: "11.5",
  });
  expect(limits).toEqual({
    maxRunning: 1,
    maxRunningTotal: 2,
    maxDepth: 4,
    maxChildren: 5,
    maxSteps: 6,
    resumeAttempts: 0,
    budgetCalls: 7,
    budgetTokens: 8,
    budgetUsd: 9.5,
    dailyTokens: 10,
    dailyUsd: 11.5,
  });
});

test("the server-wide limit is 16 times a tree's unless it is set", () => {
  expect(parseSettings({ SKEIN_MAX_RUNNING: "500" }).limits.maxRunningTotal).toBe(8000);
});

test.each([
  ["file:other.db", resolve("other.db")],
  ["file:///srv/my%20data/skein.db", "/srv/my data/skein.db"],
  ["libsql://db.example.com", null],
])("the database at %s has the file %s", (url, file) => {
  expect(parseSettings({ SKEIN_DATABASE_URL: url }).databaseFile).toBe(file);
});

test.each([
  ["PORT", "http"],
  ["PORT", "65536"],
  ["SKEIN_URL", "skein.example.com"],
  ["SKEIN_URL", "https://example.com/skein"],
  ["SKEIN_DATABASE_URL", "postgres://db.example.com"],
  ["SKEIN_DATABASE_URL", "file::memory:"],
  ["SKEIN_DATABASE_URL", "file://data/skein.db"],
  ["SKEIN_API_KEY", "clé"],
  ["SKEIN_MODEL", "no-provider"],
  ["SKEIN_MAX_RUNNING", "0"],
  ["SKEIN_MAX_STEPS", "1.5"],
  ["SKEIN_RESUME_ATTEMPTS", "-1"],
  ["SKEIN_BUDGET_TOKENS", "20M"],
  ["SKEIN_DAILY_USD", "0"],
])("%s=%s is refused by name", (name, value) => {
  expect(() => parseSettings({ [name]: value })).toThrow(new RegExp(`^${name}: must`));
});

const OIDC = { SKEIN_OIDC_ISSUER: "https://id.example.com/", SKEIN_OIDC_CLIENT_ID: "skein" };

test("single sign-on is off until it is set, and then allows no domain", () => {
  expect(parseSettings({}).oidc).toBeNull();
  expect(parseSettings(OIDC).oidc).toMatchObject({ issuer: "https://id.example.com", domains: [] });
});

test.each([
  ["SKEIN_OIDC_CLIENT_ID", ""],
  ["SKEIN_OIDC_ISSUER", "http://id.example.com"],
  ["SKEIN_OIDC_ISSUER", "http://localhost.example.com"],
  ["SKEIN_OIDC_ISSUER", "https://id.example.com/.well-known/openid-configuration"],
  ["SKEIN_OIDC_DOMAINS", "*"],
])("single sign-on refuses %s=%s", (name, value) => {
  expect(() => parseSettings({ ...OIDC, [name]: value })).toThrow(name);
});

test("every setting is documented, and one that takes no free text refuses nonsense by name", () => {
  const page = readFileSync(join(ROOT, "docs/reference/settings.md"), "utf8");
  expect(SETTING_NAMES.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
  const freeText = /^SKEIN_(HOST|DATA|DATABASE_TOKEN|OIDC_(NAME|CLIENT_\w+))$/;
  for (const name of SETTING_NAMES.filter((one) => !freeText.test(one))) {
    expect(() => parseSettings({ ...OIDC, [name]: "?? é" }), name).toThrow(`${name}: `);
  }
});

test.each([
  ["SKEIN_MAX_RUNING", "is ignored. Did you mean SKEIN_MAX_RUNNING?"],
  ["SKEIN_PORT", "is ignored. Did you mean PORT?"],
  ["skein_url", "is ignored. Did you mean SKEIN_URL?"],
  ["SKEIN_SERVICE_HOST", "is ignored."],
])("%s is not a setting, and %s", (name, ending) => {
  const environment = { [name]: "1", SKEIN_MODEL: "a/b", HOME: "/" };
  expect(unknownSettingWarnings(environment, SETTING_NAMES)).toEqual([
    `${name} is not a setting, and ${ending}`,
  ]);
});

test("a .env that would be misread is refused, and a folder of that name is passed over", () => {
  const file = join(tempFolder(), ".env");
  writeFileSync(file, "SKEIN_URL https://skein.example.com");
  expect(() => readEnvFile(file)).toThrow("SKEIN_URL must be written as SKEIN_URL=value");
  writeFileSync(file, "PORT=1", "utf16le");
  expect(() => readEnvFile(file)).toThrow("must be saved as UTF-8");
  mkdirSync(`${file}.d`);
  expect(readEnvFile(`${file}.d`)).toEqual({});
});
