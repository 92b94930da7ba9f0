import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..", "..");

/** `npm run test:edge` sets this, and then every server is workerd. */
export const IS_EDGE = process.env.E2E_RUNTIME === "edge";

export type Env = Record<string, string | number | undefined>;

/** Whatever the person who runs the tests has set for their own Skein stays out of them. */
const OWN_SETTING = /^(SKEIN_|OPENAI_|ANTHROPIC_|(GOOGLE_)?GEMINI_|PORT$|FORCE_COLOR$)/;

const killers: (() => Promise<unknown>)[] = [];
const folders: string[] = [];

/** Ends every process that this worker has started. */
export async function endProcesses() {
  await Promise.all(killers.splice(0).map((kill) => kill()));
}

process.once("exit", () => {
  void endProcesses();
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

/** An empty folder, removed when the tests end. */
export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "skein-"));
  folders.push(folder);
  return folder;
}

export interface ProcessOptions {
  env?: Env;
  /** By default an empty folder, so that no `.env` is found. */
  cwd?: string;
  /** Null leaves it open, for `type`. */
  stdin?: string | null;
}

/** A spec's processes are too short-lived for optimising to pay. The benchmarks get no such flags. */
const NODE_FLAGS = process.env.TEST_WORKER_INDEX
  ? ["--no-opt", "--min-semi-space-size=32", "--max-semi-space-size=32"]
  : [];

/** The `skein` command with these arguments. */
export const skein = (...args: string[]) => [
  process.execPath,
  ...NODE_FLAGS,
  join(ROOT, "bin/skein.js"),
  ...args,
];

/** What `npm start` or `npm run edge` runs. */
export const SERVE = IS_EDGE ? [process.execPath, join(ROOT, "edge/start.js")] : skein("serve");

/** A real process, leading a group of its own, which does not outlive the tests. */
export function startProcess([command, ...args]: string[], options: ProcessOptions = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !OWN_SETTING.test(name));
  const child = spawn(command!, args, {
    cwd: options.cwd ?? tempFolder(),
    env: { ...Object.fromEntries(inherited), ...options.env } as NodeJS.ProcessEnv,
    detached: true,
  });
  child.stdin.on("error", () => {});
  if (options.stdin !== null) child.stdin.end(options.stdin);
  const printed = { stdout: "", stderr: "", output: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      printed[name] += text;
      printed.output += text;
      child.emit("printed");
    });
  }
  let running = true;
  const ended = once(child, "close").then(([code]) => {
    running = false;
    return { code: code as number | null, ...printed };
  });

  /** Resolves once it has ended. */
  function kill(signal: NodeJS.Signals, target: "process" | "group" = "process") {
    if (child.exitCode === null && child.signalCode === null) {
      process.kill(target === "group" ? -child.pid! : child.pid!, signal);
    }
    return ended;
  }
  killers.push(() => kill("SIGKILL", "group"));

  /** Waits until it has printed a match, and fails with its output if it ends without one. */
  async function waitFor(pattern: RegExp) {
    for (;;) {
      const match = pattern.exec(printed.output);
      if (match) return match;
      if (!running) throw new Error(`It ended without printing ${pattern}:\n${printed.output}`);
      await Promise.race([once(child, "printed"), ended]);
    }
  }

  return { printed, ended, kill, waitFor, type: (keys: string) => void child.stdin.write(keys) };
}

/** The stdout of a command that must succeed. */
export async function succeed(command: string[], options?: ProcessOptions) {
  const { code, stdout, output } = await startProcess(command, options).ended;
  if (code !== 0) throw new Error(`${command.join(" ")} exited with ${code}:\n${output}`);
  return stdout;
}

/** How many processes run under this name, as `exec -a` gives it. Linux only. */
export function processesNamed(name: string) {
  return readdirSync("/proc").filter((id) => {
    try {
      return /^\d+$/.test(id) && readFileSync(`/proc/${id}/cmdline`, "utf8").startsWith(name);
    } catch {
      return false;
    }
  }).length;
}
