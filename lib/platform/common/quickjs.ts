import variant from "@jitl/quickjs-wasmfile-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant } from "quickjs-emscripten-core";
import { MAX_SCRIPT_MEGABYTES } from "@/lib/domain/workflows";
import { Interpreter } from "@/lib/workflows/interpreter";
import type { WorkflowProgram } from "@/lib/workflows/sandbox";

const PAGES_PER_MEGABYTE = 16;
const INITIAL_MEGABYTES = 16;

/** In a QuickJS of its own: nothing that one script does to its memory reaches the next. */
export async function createInterpreter(
  program: WorkflowProgram,
  wasmModule: WebAssembly.Module,
): Promise<Interpreter> {
  const wasmMemory = new WebAssembly.Memory({
    initial: INITIAL_MEGABYTES * PAGES_PER_MEGABYTE,
    maximum: MAX_SCRIPT_MEGABYTES * PAGES_PER_MEGABYTE,
  });
  const quickJs = await newQuickJSWASMModuleFromVariant(
    newVariant(variant, { wasmModule, wasmMemory }),
  );
  return new Interpreter(quickJs, program);
}
