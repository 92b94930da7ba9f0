import { once } from "node:events";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { MAX_COMMAND_OUTPUT_BYTES, TOO_MUCH_OUTPUT, type Shell } from "@/lib/tools/shell/shell";
import { assert } from "@/lib/util/assert";
import { watchWorkspaceLimits } from "../workspace/watch-limits";
import type { ProcessSandbox } from "./process-sandbox";

const RECOUNT_MS = 1_000;
const MEMORY_KILOBYTES = 4_000_000;
const MAX_PROCESSES = 1_024;

/** Reads the script from standard input, and at its end reports its directory on descriptor 3. */
function wrapper(fileBytes: number): string {
  return [
    "exec 2>&1 200>&3 3>&-",
    `ulimit -c 0 -d ${MEMORY_KILOBYTES} -u ${MAX_PROCESSES} -f ${Math.floor(fileBytes / 1024)}`,
    "trap 'pwd -P >&200' EXIT",
    'eval "$(cat)" </dev/null',
  ].join("; ");
}

/** The machine's own bash, in the sandbox. `root` is the folder of the file store on disk. */
export function realShell(sandbox: ProcessSandbox, root: string, network: boolean): Shell {
  return {
    isReal: true,
    description: `It has the server's programs, in a sandbox with ${network ? "" : "no "}network. Background processes end with the call.`,
    async run(workspace, { script, cwd, readOnly, signal }) {
      const early = new AbortController();
      const ended = AbortSignal.any([signal, early.signal]);
      const { isFull, check } = await watchWorkspaceLimits(workspace, early);
      // In a full workspace no file may grow, but files can be removed.
      const program = ["bash", "-c", wrapper(isFull ? 0 : workspace.limits.fileBytes)];
      const child = sandbox.start(program, {
        folder: join(root, workspace.location),
        cwd,
        readOnly,
        // Over a network it could change things elsewhere.
        network: network && !readOnly,
        stdio: ["pipe", "pipe", "pipe", "pipe"],
        signal: ended,
      });
      assert(child.stdin && child.stdout && child.stderr, "the shell was started with pipes");
      // It may be ended before it has read its script.
      child.stdin.on("error", () => {}).end(script);
      const output = collect([child.stdout, child.stderr], early);
      const directory = collect([child.stdio[3] as Readable], early);

      const closed = once(child, "close") as Promise<[code: number | null]>;
      const hasClosed = closed.then(() => true);
      while (!(await Promise.race([hasClosed, delay(RECOUNT_MS, false, { ref: false })]))) {
        await check();
      }
      await check();
      const [code] = await closed;
      return {
        output: output(),
        ending: ended.aborted ? String(ended.reason) : (code ?? "it was killed"),
        directory: directory().slice(0, -1) || undefined,
      };
    },
  };
}

function collect(streams: Readable[], early: AbortController): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  for (const stream of streams) {
    stream.on("data", (chunk: Buffer) => {
      if (size < MAX_COMMAND_OUTPUT_BYTES) chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_COMMAND_OUTPUT_BYTES) early.abort(TOO_MUCH_OUTPUT);
    });
  }
  return () => Buffer.concat(chunks).toString("utf8", 0, MAX_COMMAND_OUTPUT_BYTES);
}
