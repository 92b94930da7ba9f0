import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { assert } from "@/lib/util/assert";
import { startProcessTree } from "../process-tree";
import type { ProcessSandbox } from "../shell/process-sandbox";
import type { Bridge } from "./bridge";

const HEAP_MEGABYTES = 512;
const GRACE_MS = 2_000;

export interface BridgePaths {
  /** Skein's own folder. */
  root: string;
  /** The workspace on disk. */
  folder: string;
  cwd: string;
}

const scriptIn = (root: string): string => join(root, "dist", "external.worker.js");
const argsFor = (root: string): string[] => [
  `--max-old-space-size=${HEAP_MEGABYTES}`,
  scriptIn(root),
];

/** `files` can be read besides the system's. The kernel ends every process with the first. */
export function launchConfined(
  sandbox: ProcessSandbox,
  paths: BridgePaths,
  files: string[],
): Bridge {
  const { root, folder, cwd } = paths;
  const ending = new AbortController();
  const child = sandbox.start([process.execPath, ...argsFor(root)], {
    folder,
    cwd,
    readOnly: false,
    network: true,
    // The manifest tells Node that the script is a module.
    readable: [...files, scriptIn(root), join(root, "package.json")],
    stdio: ["pipe", "pipe", "ignore"],
    signal: ending.signal,
  });
  assert(child.stdin && child.stdout, "the bridge was started with pipes");
  const exited = once(child, "exit").catch(() => {});
  return {
    input: child.stdin,
    output: child.stdout,
    end() {
      ending.abort();
      return exited;
    },
  };
}

export function launchTrusted({ root, folder, cwd }: BridgePaths): Bridge {
  const launch = { command: process.execPath, args: argsFor(root), env: {} };
  const { child, ended, end } = startProcessTree({ ...launch, cwd: join(folder, cwd) });
  return {
    input: child.stdin,
    output: child.stdout,
    async end() {
      // The bridge goes first, to kill what has left its process group while it can still be found.
      child.stdin.destroy();
      await Promise.race([ended, delay(GRACE_MS, undefined, { ref: false })]);
      end();
      await ended;
    },
  };
}
