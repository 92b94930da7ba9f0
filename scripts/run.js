import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname } from "node:path";

export const ROOT = dirname(import.meta.dirname);

/**
 * Runs a command in the checkout, and ends this process if it fails or either is told to stop.
 * All it prints goes to stderr, because stdout is for the answer of `skein run`.
 *
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 * @param {string} [cwd]
 * @returns {Promise<void>}
 */
export async function run(command, args, env, cwd = ROOT) {
  const child = spawn(command, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", process.stderr, process.stderr],
  });
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => child.kill(signal);
  process.on("SIGINT", forward).on("SIGTERM", forward);
  const [code] = await once(child, "exit");
  process.off("SIGINT", forward).off("SIGTERM", forward);
  if (code === 0 && !child.killed) return;
  console.error(`skein: \`${[command, ...args].join(" ")}\` did not finish.`);
  process.exit(1);
}
