// The edge's build runs this file in plain Node, which knows nothing of `@/`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const TEMPLATE_MEGABYTES = 32;
const HEADER_BYTES = 8;
const MEMORY_SECTION = 5;
const PAGES_PER_MEGABYTE = 16;

/** MiniJinja's WebAssembly, with the memory that a template may have. */
export function minijinjaModule(): Uint8Array<ArrayBuffer> {
  const file = new URL(import.meta.resolve("minijinja-js/dist/web/minijinja_js_bg.wasm"));
  return withMemoryCeiling(readFileSync(file), TEMPLATE_MEGABYTES);
}

export function anydocModule(megabytes: number): Uint8Array<ArrayBuffer> {
  const file = new URL(import.meta.resolve("@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm"));
  return withMemoryCeiling(readFileSync(file), megabytes);
}

export function liteparseModule(megabytes: number): Uint8Array<ArrayBuffer> {
  const file = new URL(import.meta.resolve("@llamaindex/liteparse-wasm/liteparse_wasm_bg.wasm"));
  return withMemoryCeiling(readFileSync(file), megabytes);
}

/**
 * A thread's heap limit does not count WebAssembly's memory, and a module that declares no maximum
 * can grow to 4 GB. This writes one into the module's memory section.
 */
function withMemoryCeiling(module: Uint8Array, megabytes: number): Uint8Array<ArrayBuffer> {
  for (let start = HEADER_BYTES; start < module.length;) {
    const [size, body] = readNumber(module, start + 1);
    if (module[start] === MEMORY_SECTION) {
      const [initialPages] = readNumber(module, body + 2);
      // One memory, which has a maximum.
      const memory = [1, 1, ...bytesOf(initialPages), ...bytesOf(megabytes * PAGES_PER_MEGABYTE)];
      const section = Uint8Array.of(MEMORY_SECTION, memory.length, ...memory);
      return Buffer.concat([module.subarray(0, start), section, module.subarray(body + size)]);
    }
    start = body + size;
  }
  throw new Error("The module declares no memory.");
}

/** An LEB128 number, and where it ends. */
function readNumber(bytes: Uint8Array, at: number): [number, number] {
  const byte = bytes[at];
  assert(byte !== undefined, "a number ends before its module does");
  if (byte < 128) return [byte, at + 1];
  const [rest, end] = readNumber(bytes, at + 1);
  return [byte - 128 + 128 * rest, end];
}

function bytesOf(number: number): number[] {
  return number < 128 ? [number] : [(number % 128) + 128, ...bytesOf(number >> 7)];
}
