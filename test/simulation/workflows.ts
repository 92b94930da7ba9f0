import { isDeepStrictEqual } from "node:util";
import variant from "@jitl/quickjs-wasmfile-release-sync";
import { newQuickJSWASMModuleFromVariant } from "quickjs-emscripten-core";
import type { ActivationRow } from "@/lib/db/schema/trees";
import { toolCallsOf } from "@/lib/domain/message";
import { countOpenCalls } from "@/lib/domain/workflows";
import { sleep } from "@/lib/util/clock";
import { Interpreter } from "@/lib/workflows/interpreter";
import type { WorkflowSandbox } from "@/lib/workflows/sandbox";
import type { StoredRows } from "./database";
import type { Process, World } from "./world";

const quickJs = await newQuickJSWASMModuleFromVariant(variant);

/** Tasks depend on order, time and chance, so a replay that strays starts a child too many. */
const SCRIPT = `phase("First");
const heard = [];
const ask = (task) => agent(task, args.options).catch(() => null).then((result) => {
  log(heard.push(result));
});
const all = pipeline(args.tasks, ask, () => ask([heard.length, Date.now(), Math.random()].join()));
await (args.ending === "early" ? ask(args.tasks[0]) : all);
phase("Last");
if (args.ending === "fault") missing();
return heard;`;

export function randomWorkflow(world: World) {
  const { task, ...options } = world.randomDelegation();
  const tasks = Array.from({ length: world.random.int(1, 2) }, () => task);
  const ending = world.random.pick(["whole", "whole", "early", "fault"]);
  return { script: SCRIPT, args: { tasks, options, ending } };
}

/** The real interpreter, on the simulation's own thread and time. */
export function threadSandbox(world: World, process: Process): WorkflowSandbox {
  return (program, signal) => {
    const interpreter = new Interpreter(quickJs, program);
    process.scripts.add(interpreter);
    let isNew = true;
    return {
      async advance(endings) {
        if (isNew && endings.length > 0) world.count("replayed workflow");
        isNew = false;
        const standing = interpreter.advance(endings);
        await sleep(process.clock, world.random.int(0, 5), signal);
        return standing;
      },
      async close() {
        if (process.scripts.delete(interpreter)) interpreter.dispose();
      },
    };
  };
}

export function auditWorkflows(
  world: World,
  rows: StoredRows,
  resultOf: (activation: ActivationRow) => unknown,
) {
  const expect = (holds: unknown, violation: string) => holds || world.violation(violation);
  const asked = rows.messages.filter(({ notes }) => notes.workflowCall);
  const made = rows.messages
    .filter(({ notes }) => notes.synthetic)
    .flatMap(({ parts }) => toolCallsOf(parts))
    .filter(({ name }) => name === "workflow");
  expect(made.length === asked.length, `${asked.length} saved runs led to ${made.length} calls`);

  for (const { callId, status, progress, answer, replays, rowsJob } of rows.workflows) {
    if (rowsJob) continue;
    world.count(`workflow: ${status}`);
    expect(status !== "running", `Workflow ${callId} never ended`);
    const children = rows.activations.filter(({ key }) => key?.startsWith(`skein:${callId}:`));
    const endings = rows.journal.filter((row) => row.callId === callId).map((row) => row.ending);
    const runsOf = (child: ActivationRow) =>
      rows.activations.filter(({ childId }) => childId === child.childId);
    expect(
      progress.logged === progress.calls - countOpenCalls(progress),
      `The log of ${callId} repeats`,
    );
    for (const { key, stopReason, result } of endings) {
      const child = children.find((one) => one.key!.endsWith(`:${key}`));
      const runs = child && (replays > 0 ? runsOf(child) : [child]);
      const stored = runs?.map((run) => [run.stopReason, resultOf(run)]) ?? [["error", null]];
      const isStored = stored.some((one) => isDeepStrictEqual([stopReason, result], one));
      expect(isStored, `The journal of ${callId} is wrong`);
    }
    if (status === "failed")
      expect(answer!.text.includes("missing"), `Workflow ${callId} failed: ${answer!.text}`);

    if (replays > 0) {
      // With other outcomes it makes other calls, so its journal holds more than it last heard.
      const results = [null, ...children.flatMap(runsOf).map(resultOf)];
      const heard: unknown[] = status === "completed" ? JSON.parse(answer!.text) : [];
      const isReal = (one: unknown) => results.some((result) => isDeepStrictEqual(one, result));
      expect(heard.every(isReal), `The answer of ${callId} is not its children's`);
      continue;
    }
    expect(children.length <= progress.calls, `Workflow ${callId} started a child too many`);
    expect(new Set(endings.map(({ key }) => key)).size === endings.length, `${callId} heard twice`);
    const heard = endings.slice(0, progress.logged).map(({ result }) => result);
    expect(
      status !== "completed" || answer!.text === JSON.stringify(heard),
      `The answer of ${callId} is not its journal's`,
    );
  }
}
