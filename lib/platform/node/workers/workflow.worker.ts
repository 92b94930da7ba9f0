import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { WorkflowProgram } from "@/lib/workflows/sandbox";
import { createInterpreter } from "../../common/quickjs";
import type { ScriptCalls } from "../workflow-sandbox";
import { serveJobs } from "./serve-jobs";

const wasmFile = createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm");
const wasmModule = new WebAssembly.Module(readFileSync(wasmFile));

serveJobs(async (program: WorkflowProgram, server: ScriptCalls) => {
  const interpreter = await createInterpreter(program, wasmModule);
  let endings = await server.exchange();
  while (endings) endings = await server.exchange(interpreter.advance(endings));
});
