import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import type { ExternalAgentConfig } from "./config";

const SDKS: Partial<Record<ExternalAgentConfig["type"], string>> = {
  codex: "@openai/codex-sdk",
  "claude-code": "@anthropic-ai/claude-agent-sdk",
};

/** The npm packages of well-known commands. */
const PACKAGES = new Map([
  ["opencode", "opencode-ai"],
  ["gemini", "@google/gemini-cli"],
  ["codex", "@openai/codex"],
  ["claude", "@anthropic-ai/claude-code"],
]);

export interface Installation {
  /** Its command is an absolute path. */
  entry: ExternalAgentConfig;
  sdk?: string;
  path: string[];
  /** What it must be able to read in order to run. */
  files: string[];
}

/** Finds an agent's SDK and program, in `folder` first. Throws how to install what is missing. */
export function findInstallation(entry: ExternalAgentConfig, folder: string): Installation {
  const modules = join(folder, "node_modules");
  const sdkName = SDKS[entry.type];
  if (sdkName && !existsSync(join(modules, sdkName, "package.json"))) {
    throw new Error(`The package ${sdkName} is not installed. ${installAdvice(sdkName)}`);
  }
  const sdk = sdkName && realpathSync(join(modules, sdkName));
  const command = entry.command && findProgram(entry.command, join(modules, ".bin"));
  const args = "args" in entry ? entry.args.filter((arg) => isAbsolute(arg) && isFile(arg)) : [];
  const named = [process.execPath, sdk, command, ...args].filter((file) => file !== undefined);
  return {
    entry: command ? { ...entry, command } : entry,
    sdk,
    path: [dirname(process.execPath)],
    files: [
      ...named.flatMap((file) => [file, realpathSync(file)]).map(withItsPackages),
      ...entry.readable,
    ],
  };
}

function installAdvice(name: string): string {
  return `In the server's data folder, run: npm install --prefix agents ${name}`;
}

function findProgram(command: string, ownFolder: string): string {
  const folders = command.includes("/")
    ? [""]
    : [ownFolder, ...(process.env.PATH ?? "").split(delimiter)];
  const found = folders.map((folder) => resolve(folder, command)).find(isProgram);
  if (found) {
    // npm's links lie outside the packages that they lead to.
    const real = realpathSync(found);
    return withItsPackages(real) === real ? found : real;
  }
  const known = PACKAGES.get(command);
  const advice =
    command === "dsh"
      ? "Run: pip install --pre deepseek-harness-runtime-bin"
      : known
        ? installAdvice(known)
        : `Install it, or correct its command in skein.json. If it is on npm: ${installAdvice("<its package>")}`;
  throw new Error(`The program "${command}" was not found. ${advice}`);
}

/** A file of an npm package needs the packages around it. */
function withItsPackages(file: string): string {
  return /^.*?\/node_modules(?=\/)/.exec(file)?.[0] ?? file;
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isFile(path);
  } catch {
    return false;
  }
}
