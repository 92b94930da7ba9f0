import type {
  DisposableResult,
  QuickJSContext,
  QuickJSHandle,
  QuickJSWASMModule,
} from "quickjs-emscripten-core";
import type { AgentCallOutcome } from "@/lib/db/schema/workflows";
import { MAX_SCRIPT_MEGABYTES, MAX_SCRIPT_STEPS } from "@/lib/domain/workflows";
import { sha256Hex } from "@/lib/util/digest";
import { errorMessage } from "@/lib/util/problem";
import { pluralize, firstChars } from "@/lib/util/text";
import { PRELUDE } from "./prelude";
import { ProgressTracker, scriptLimitError } from "./progress-tracker";
import type { WorkflowProgram, ScriptEnd, ScriptState } from "./sandbox";

/** QuickJS asks whether to go on after this many calls and turns of loops. */
const STEPS_PER_INTERRUPT = 10_000;
const STACK_BYTES = 256 * 1024;
const ERROR_CHARS = 2_000;
const QUOTED_LINES = 3;
const QUOTED_LINE_CHARS = 200;
const SCRIPT_LINE = /\bscript\.js:(\d+)/g;
const STUCK = "The script waits for a promise that nothing will settle. It has no timers.";

/**
 * A script in QuickJS, with nothing of the host's. It holds its thread while it advances. Its
 * memory is capped by that of the module, since QuickJS cannot count its own in WebAssembly.
 */
export class Interpreter {
  private readonly tracker = new ProgressTracker();
  private readonly context: QuickJSContext;
  private readonly driver: QuickJSHandle;
  private steps = 0;
  private hasStarted = false;
  private end: ScriptEnd | undefined;

  constructor(
    quickJs: QuickJSWASMModule,
    private readonly program: WorkflowProgram,
  ) {
    const context = (this.context = quickJs.newContext());
    context.runtime.setMaxStackSize(STACK_BYTES);
    context.runtime.setInterruptHandler(() => this.mustStop());
    const prelude = context.unwrapResult(context.evalCode(PRELUDE, "prelude.js"));
    const host = this.hostFunctions();
    this.driver = context.unwrapResult(context.callFunction(prelude, context.undefined, host));
    prelude.dispose();
    host.dispose();
  }

  advance(endings: AgentCallOutcome[]): ScriptState {
    const { tracker } = this;
    try {
      if (!this.hasStarted) this.start();
      // One at a time, so that it does not matter which of them came together.
      for (const ending of endings) {
        if (this.end) break;
        if (this.program.isRevised && !tracker.isOpen(ending.key)) continue;
        tracker.recordEnding(ending);
        this.drive("settle", ending);
      }
    } catch (error) {
      this.fail(errorMessage(error));
    }
    if (!tracker.hasOpenCalls) this.fail(STUCK);
    const progress = structuredClone(tracker.progress);
    return { calls: tracker.takeOpenCalls(), progress, end: this.end };
  }

  /** For a module that is shared, as the simulation's is. The hosts drop the whole module instead. */
  dispose(): void {
    this.driver.dispose();
    this.context.dispose();
  }

  private start(): void {
    const { script, args, seed, startedAt } = this.program;
    this.hasStarted = true;
    // It begins on the wrapper's line, so that lines are numbered as its author sees them.
    const source = `(async function () {${script}\n})`;
    this.valueOf(this.context.evalCode(source, "script.js", { type: "global" }))?.consume((body) =>
      this.drive("start", { args, startedAt, seed: `0x${sha256Hex(seed, 16)}` }, body),
    );
  }

  /** Calls the prelude, and then runs all that this has made ready. */
  private drive(method: string, input: object, ...more: QuickJSHandle[]): void {
    const { context } = this;
    context.newString(JSON.stringify(input)).consume((json) => {
      this.valueOf(context.callMethod(this.driver, method, [json, ...more]))?.dispose();
    });
    while (!this.end && context.runtime.hasPendingJob()) {
      this.valueOf(context.runtime.executePendingJobs(1));
    }
  }

  private valueOf<Value>(result: DisposableResult<Value, QuickJSHandle>): Value | undefined {
    if (!result.error) return result.value;
    const thrown = result.error.consume((error) => this.context.dump(error) as Error | null);
    this.fail(thrown ? `${thrown.name}: ${thrown.message}` : "null", thrown?.stack);
    return undefined;
  }

  private hostFunctions(): QuickJSHandle {
    const { context, tracker } = this;
    const functions: Record<string, (...texts: string[]) => string | void> = {
      call: (request) => tracker.recordCall(request),
      file: (request) => tracker.recordFileCall(request),
      phase: (name) => tracker.recordPhase(name, this.program.script),
      log: (text) => tracker.recordLogLine(text),
      complete: (text) => void (this.end ??= { status: "completed", text }),
      fail: (message, stack) => this.fail(message, stack),
    };
    const host = context.newObject();
    for (const [name, run] of Object.entries(functions)) {
      const guarded = (...given: QuickJSHandle[]): QuickJSHandle | undefined => {
        if (this.end) return undefined;
        try {
          const answer = run(...given.map((text) => JSON.parse(context.getString(text)) as string));
          return typeof answer === "string" ? context.newString(answer) : undefined;
        } catch (error) {
          // Thrown into the script, a limit could be caught and ignored.
          this.fail(errorMessage(error));
          return undefined;
        }
      };
      context.newFunction(name, guarded).consume((made) => context.setProp(host, name, made));
    }
    return host;
  }

  private mustStop(): boolean {
    this.steps += STEPS_PER_INTERRUPT;
    if (this.steps > MAX_SCRIPT_STEPS) {
      this.fail(scriptLimitError(`${pluralize(MAX_SCRIPT_STEPS, "step")} of computing`).message);
    }
    return this.end !== undefined;
  }

  private fail(message: string, stack = ""): void {
    if (this.end) return;
    // With no memory left for an error, QuickJS throws null.
    const text = /^(null|InternalError: out of memory)$/.test(message)
      ? scriptLimitError(`${MAX_SCRIPT_MEGABYTES} MB of memory`).message
      : firstChars(message, ERROR_CHARS);
    this.end = { status: "failed", text: text + this.formatErrorLocation(stack) };
  }

  /** The line itself, and those that led there if it is within a function. */
  private formatErrorLocation(stack: string): string {
    const lines = this.program.script.split("\n");
    // An unclosed bracket is noticed on the wrapper's last line.
    const numbers = [...stack.matchAll(SCRIPT_LINE)].map(([, found]) =>
      Math.min(Number(found), lines.length),
    );
    const quoted = [...new Set(numbers)].slice(0, QUOTED_LINES).map((number, depth) => {
      const line = firstChars(lines[number - 1]?.trim() ?? "", QUOTED_LINE_CHARS);
      return `\n${depth === 0 ? "At" : "Called from"} line ${number}: ${line}`;
    });
    return quoted.join("");
  }
}
