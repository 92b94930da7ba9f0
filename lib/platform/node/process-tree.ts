import { spawn, type ChildProcessByStdio } from "node:child_process";
import type { Readable, Writable } from "node:stream";

/** All of the server's environment that a program gets. */
const INHERITED = ["HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "TZ", "USER"];

/**
 * Leaves a watcher in the program's process group, which ends the group when descriptor 3 closes.
 * The kernel closes it if the server dies, so this holds even after SIGKILL.
 */
const WATCHDOG_SCRIPT = `
(trap '' TERM; read -r _ <&3; kill -TERM 0; sleep 1; kill -KILL 0) </dev/null >/dev/null &
exec "$@" 3<&-`;

export interface ProcessTreeOptions {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

export interface ProcessTree {
  child: ChildProcessByStdio<Writable, Readable, null>;
  /** How the program ended, in words that follow its name. What it started ends with it. */
  ended: Promise<string>;
  /** Asks them all to end, and kills them a second later. */
  end(this: void): void;
}

/** Starts a program that the operator has named. Its stderr is dropped, since it may hold secrets. */
export function startProcessTree({ command, args, env, cwd }: ProcessTreeOptions): ProcessTree {
  const inherited = Object.fromEntries(INHERITED.map((name) => [name, process.env[name]]));
  const child = spawn("/bin/sh", ["-c", WATCHDOG_SCRIPT, "sh", command, ...args], {
    cwd,
    env: { ...inherited, ...env } as NodeJS.ProcessEnv,
    stdio: ["pipe", "pipe", "ignore", "pipe"],
    detached: true,
  }) as ProcessTree["child"];
  // A broken pipe means that the program has ended, which `ended` reports.
  for (const pipe of child.stdio) pipe?.on("error", () => {});
  const end = (): void => {
    child.stdin.destroy();
    child.stdio[3]?.destroy();
  };
  const ended = new Promise<string>((resolve) => {
    child.on("error", () => resolve("could not be started. Check its cwd"));
    child.on("exit", (code, signal) => {
      if (code === 126 || code === 127) resolve("could not be started. Check its command");
      else resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`);
    });
  });
  return { child, end, ended: ended.finally(end) };
}
