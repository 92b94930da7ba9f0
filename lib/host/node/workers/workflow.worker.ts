import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import variant from "@jitl/quickjs-wasmfile-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant } from "quickjs-emscripten-core";
import { MAX_SCRIPT_MEGABYTES } from "@/lib/domain/workflows";
import { Interpreter } from "@/lib/workflows/interpreter";
import type { Program } from "@/lib/workflows/sandbox";
import type { ScriptCalls } from "../workflow-sandbox";
import { serveJobs } from "./serve-jobs";

const PAGES_PER_MEGABYTE = 16;
const INITIAL_MEGABYTES = 16;

const wasmFile = createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm");
const wasmModule = new WebAssembly.Module(readFileSync(wasmFile));

serveJobs(async (program: Program, server: ScriptCalls) => {
  // An instance for each script: nothing that one does to its memory reaches the next.
  const wasmMemory = new WebAssembly.Memory({
    initial: INITIAL_MEGABYTES * PAGES_PER_MEGABYTE,
    maximum: MAX_SCRIPT_MEGABYTES * PAGES_PER_MEGABYTE,
  });
  const quickJs = await newQuickJSWASMModuleFromVariant(
    newVariant(variant, { wasmModule, wasmMemory }),
  );
  const interpreter = new Interpreter(quickJs, program);
  let endings = await server.exchange();
  while (endings) endings = await server.exchange(interpreter.advance(endings));
});
