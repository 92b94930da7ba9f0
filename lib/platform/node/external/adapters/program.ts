import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { formatBytes } from "@/lib/domain/files";
import { lastChars } from "@/lib/util/text";
import type { BridgeReporter } from "../reporter";

const MAX_OUTPUT_BYTES = 64_000_000;
const STDERR_TAIL_CHARS = 100_000;
const QUOTED_CHARS = 600;
/** What it wrote last may still be in the pipe, which a process that it left can hold open. */
const DRAIN_MS = 300;

export interface ExternalProgram {
  input: Writable;
  output: Readable;
  /** Resolves once its exit has been reported as its failure, unless it had ended before. */
  exited: Promise<void>;
}

/** Starts a program that speaks on its standard input and output. */
export function startProgram(
  command: string,
  args: string[],
  reporter: BridgeReporter,
): ExternalProgram {
  const child = spawn(command, args);
  let stderrTail = "";
  let bytes = 0;
  child.stdin.on("error", () => {});
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderrTail = lastChars(stderrTail + text, STDERR_TAIL_CHARS);
  });
  child.stdout.pause().on("data", (chunk: Buffer) => {
    if ((bytes += chunk.length) <= MAX_OUTPUT_BYTES) return;
    reporter.end("error", `It wrote more than ${formatBytes(MAX_OUTPUT_BYTES)}.`);
  });
  const exited = new Promise<string>((resolve) => {
    child.on("error", ({ message }) => resolve(`could not be started: ${message}`));
    child.on("exit", (code, signal) => {
      resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`);
    });
  }).then(async (how) => {
    await delay(DRAIN_MS);
    const said = lastChars(reporter.redact(stderrTail).trim(), QUOTED_CHARS);
    reporter.end("error", `"${command}" ${how}. ${said}`.trim());
  });
  return { input: child.stdin, output: child.stdout, exited };
}

/** Loads an SDK from the folder that the operator installed it in. */
export function importSdk<Sdk>(folder: string): Promise<Sdk> {
  const manifest = readFileSync(join(folder, "package.json"), "utf8");
  const { main, module = main } = JSON.parse(manifest) as { main: string; module?: string };
  return import(pathToFileURL(join(folder, module)).href) as Promise<Sdk>;
}
