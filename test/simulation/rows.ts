import type { ActivationRow } from "@/lib/db/schema/trees";
import { OPERATOR } from "@/lib/domain/principal";
import { isRowsRun } from "@/lib/store/workflows";
import { readWorkbook } from "@/lib/tables/read";
import { sleep } from "@/lib/util/clock";
import { digestOfBytesNow } from "@/lib/util/digest";
import type { WorkflowFiles } from "@/lib/workflows/files";
import type { TestEngine } from "../engine/harness/services";
import type { StoredRows } from "./database";
import { SCORE_SCHEMA } from "./schema";
import type { Process, World } from "./world";

const NAMES = ["Ash", "Birch", "Cedar"];
const INPUT = new TextEncoder().encode(["name", ...NAMES].join("\n"));

export function randomRowsRun(world: World) {
  const output = `${world.newText()}csv`;
  const limit = world.random.pick([1, 2, undefined]);
  return { path: "in.csv", task: "Score {{name}}.", schema: SCORE_SCHEMA, output, limit };
}

/** Files that outlive a process. Each step takes time, so a crash can fall on either side of a write. */
export function simulatedFiles(world: World, process: Process): WorkflowFiles {
  const pause = () => sleep(process.clock, world.random.int(0, 10), world.forever);
  const describe = (bytes: Uint8Array) => ({ digest: digestOfBytesNow(bytes), size: bytes.length });
  return {
    snapshot: async (_, path) => pause().then(() => ({ path, ...describe(INPUT) })),
    read: async () => INPUT,
    workbook: () => pause().then(() => readWorkbook(INPUT)),
    async inspect(_, path) {
      await pause();
      const bytes = world.files.get(path);
      return bytes ? { ...describe(bytes), modifiedAt: 0 } : null;
    },
    async write(_, path, bytes) {
      await pause();
      const old = world.files.get(path);
      if (old && digestOfBytesNow(old) === digestOfBytesNow(bytes))
        world.violation(`The same output was written to ${path} twice`);
      world.files.set(path, bytes);
      await pause();
      return true;
    },
  };
}

/** Does what a run's card offers, to one of a chat's runs. */
export async function actOnRun(world: World, engine: TestEngine, chat: string) {
  const { random } = world;
  const run = await engine.trees.withSession(chat, ({ workflows }) =>
    random.pick(workflows.filter(isRowsRun)),
  );
  if (!run) return;
  const address = [OPERATOR, chat, run.callId] as const;
  await random.pick<() => Promise<unknown>>([
    () => engine.rowsRuns.confirm(...address),
    () => engine.rowsRuns.retry(...address, [random.int(2, 4)]),
    () => engine.rowsRuns.stop(...address),
  ])();
}

/** Each row has at most one child, its result is in the output once, and each ending has one notice. */
export function auditRows(
  world: World,
  rows: StoredRows,
  resultOf: (activation: ActivationRow) => { score: number },
) {
  const expect = (holds: unknown, violation: string) => holds || world.violation(violation);
  const held = [...rows.messages, ...rows.inbox.flatMap(({ message }) => message ?? [])];
  for (const run of rows.workflows.filter(isRowsRun)) {
    const { callId, status, replays, progress, answer, rowsJob } = run;
    world.count(`run over rows: ${status}`);
    if (replays > 0) world.count("run over rows reopened");
    expect(status !== "running", `The run ${callId} never ended`);
    const notices = held.filter(({ notes }) => notes.rowsEnded?.callId === callId).length;
    expect(notices === replays + 1, `${replays + 1} endings of ${callId} gave ${notices} notices`);

    const children = rows.catalog.filter((entry) => entry.callId === callId);
    const scores = NAMES.map((_, at) => {
      const own = children.filter(({ label }) => label === `Row ${at + 2}`);
      expect(own.length <= 1, `Row ${at + 2} of ${callId} has ${own.length} children`);
      const latest = rows.activations
        .filter((one) => one.childId === own[0]?.childId && one.delivery === "caller")
        .filter(({ stopReason }) => stopReason === "completed")
        .toSorted((a, b) => b.number - a.number)[0];
      return latest ? String(resultOf(latest).score) : "";
    });
    // A child that was cancelled for good hears of no retry beneath it.
    const isCurrent =
      !world.parentOf.has(run.sessionId) ||
      children.every(
        ({ childId }) => rows.activations.filter((one) => one.childId === childId).length === 1,
      );
    if (!isCurrent || answer?.text.includes("read-only")) continue;
    expect(progress.completed === scores.filter(Boolean).length, `The card of ${callId} miscounts`);
    expect(
      status !== "completed" || children.length >= run.rowsState.limit,
      `${callId} skipped a row`,
    );
    const lines = new TextDecoder()
      .decode(world.files.get(rowsJob.output))
      .trimEnd()
      .split(/\r?\n/);
    const written = lines.map((line) => line.split(",", 2).join());
    const expected = ["name,score", ...NAMES.map((name, at) => `${name},${scores[at]}`)];
    expect(
      written.join() === expected.join(),
      `${callId} wrote ${written.join(";")}, not ${expected.join(";")}`,
    );
  }
}
