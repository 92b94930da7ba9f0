import { setMaxListeners } from "node:events";
import { startOfEpochDay } from "@/lib/db/schema/usage";
import { WORKSPACE_LIMITS } from "@/lib/domain/files";
import { DEFAULT_LIMITS } from "@/lib/domain/limits";
import { openStore } from "@/lib/store/store";
import { Workspaces } from "@/lib/tools/workspace/workspaces";
import type { Clock } from "@/lib/util/clock";
import type { Interpreter } from "@/lib/workflows/interpreter";
import { startWithServices, type TestEngine } from "../engine/harness/services";
import { CapWatcher } from "./caps";
import { faultyConnection, isInjected, readSessions } from "./database";
import { EXTERNAL_NAMES, externalAgents } from "./external";
import { crashingFiles, type Disk } from "./files";
import { launchTool, randomModel } from "./model";
import { ModelOutages } from "./outages";
import { seeded, type Random } from "./random";
import { simulatedFiles } from "./rows";
import { SCORE_SCHEMA } from "./schema";
import { Time } from "./time";
import { TrialWatcher } from "./trials";
import { Witness } from "./witness";
import { threadSandbox } from "./workflows";

/** One life of the server. */
export interface Process {
  dead: boolean;
  clock: Clock;
  /** Set once it has recovered, and until it begins to shut down. */
  engine?: TestEngine;
  workspaces?: Workspaces;
  atWork: string[];
  openResources: number;
  scripts: Set<Interpreter>;
}

const CONTEXT_CHARS = [Infinity, 12_000, 4_500];

/** Each seed gets its own mix, so that some runs are calm enough to grow deep trees. */
function planFrom(random: Random) {
  return {
    crashRate: random.pick([0, 0.005, 0.02, 0.05]),
    failureRate: random.pick([0, 0, 0.02, 0.1]),
    modelFailureRate: random.pick([0, 0.01, 0.05]),
    outageRate: random.pick([0, 0.05, 0.2]),
    contextChars: random.pick(CONTEXT_CHARS),
    resultChars: random.pick([[0], [1_200, 2_000], [0, 2_000, 6_000]]),
    lagMs: random.pick([0, 0, 3, 15]),
    memoryBytes: random.pick([Infinity, Infinity, 300_000]),
    limits: {
      ...DEFAULT_LIMITS,
      maxRunning: random.int(1, 4),
      maxRunningTotal: random.int(2, 6),
      maxDepth: random.int(1, 3),
      maxChildren: random.int(3, 14),
      maxSteps: random.int(3, 12),
      resumeAttempts: random.pick([0, 1, 5]),
      budgetCalls: random.pick([6, 20, 5_000]),
      budgetTokens: random.pick([2_000, 20_000_000, 20_000_000]),
      budgetUsd: random.pick([1, 20, 20]),
      dailyTokens: random.pick([1_500, 200_000_000, 200_000_000]),
    },
  };
}

/** Everything around the engine, all of it decided by the seed. */
export class World {
  readonly random: Random;
  readonly plan: ReturnType<typeof planFrom>;
  readonly time = new Time();
  readonly outages = new ModelOutages(this);
  readonly caps = new CapWatcher(this);
  readonly trials = new TrialWatcher(this);
  readonly disk: Disk = new Map();
  diskTime = 0;
  readonly witness = new Witness(this);
  readonly forever = new AbortController().signal;
  readonly violations: string[] = [];
  /** How often each kind of event happened, to show that the runs reach them. */
  readonly counts: Record<string, number> = {};
  readonly sessionIds: string[] = [];
  readonly parentOf = new Map<string, string>();
  /** By child, what its program answered. */
  readonly externalResults = new Map<string, object>();
  /** What runs over rows have written, by path. */
  readonly files = new Map<string, Uint8Array>();
  /** Grows when an admin changes the model's settings. */
  modelRevision = 0;
  hasFaults = false;
  /** Some chat has at some time skipped approvals. */
  wasAutomatic = false;
  process!: Process;
  private serial = 0;

  constructor(seed: number) {
    this.random = seeded(seed);
    this.plan = planFrom(this.random);
    // The day turns during the faults, or in the calm after them.
    this.time.now = startOfEpochDay(1) - this.random.pick([1_000, 60_000]);
    setMaxListeners(0, this.forever);
  }

  async boot() {
    const life = { dead: false, atWork: [], openResources: 0, scripts: new Set<Interpreter>() };
    const process: Process = Object.assign(life, { clock: this.time.clockOf(life) });
    this.process = process;
    const { clock } = process;
    const newId = () => String(++this.serial).padStart(9, "0");
    const log = (event: string, fields: object) => {
      const isExpected =
        event === "storage.failed" ||
        (event === "workspace.removal-failed" && this.plan.failureRate > 0);
      if (!isExpected) this.violation(`${event} ${JSON.stringify(fields)}`);
    };
    try {
      const connection = faultyConnection(this, process);
      const store = await openStore({
        connection,
        clock,
        newId,
        log,
        onDeposed: () => this.violation("Deposed"),
      });
      // A crash can come between a commit and its listeners.
      for (const { id, parentId } of await readSessions()) this.meet(id, parentId);
      store.writer.on("agent-changed", ({ agent }) => {
        this.meet(agent.id, agent.parent?.id);
        this.witness.changed(agent);
        this.caps.changed(agent);
      });
      const workspaces = new Workspaces(crashingFiles(this, process), store, log, WORKSPACE_LIMITS);
      process.workspaces = workspaces;
      process.engine = await startWithServices({
        workspaces,
        applyChanges: (trial) => workspaces.copyOf(trial).apply(),
        store,
        clock,
        newId,
        models: randomModel(this, process),
        limits: this.plan.limits,
        memoryBytes: this.plan.memoryBytes,
        tools: [launchTool(this, process)],
        externalAgents: externalAgents(this, process),
        sandbox: threadSandbox(this, process),
        workflowFiles: simulatedFiles(this, process),
        log,
      });
    } catch (error) {
      if (!isInjected(error)) this.violation(`The start failed: ${String(error)}`);
      this.crash("failed start");
    }
  }

  /** Nothing of the old process runs again, and a new one starts a little later. */
  crash(kind: string) {
    this.count(kind);
    this.process.dead = true;
    this.process.engine = undefined;
    this.time.dropTimersOf(this.process);
    for (const script of this.process.scripts) script.dispose();
    this.process.scripts.clear();
    this.time.clockOf({ dead: false }).after(this.random.int(1, 30), () => void this.boot());
  }

  async shutDown() {
    const { process } = this;
    const { engine } = process;
    process.engine = undefined;
    await engine!.close().catch((error) => {
      if (!isInjected(error)) throw error;
    });
    if (!process.dead) this.crash("clean shutdown");
  }

  /** The endpoint takes more or less from now on. Only sometimes does an admin say so. */
  resizeContext() {
    this.plan.contextChars = this.random.pick(CONTEXT_CHARS);
    if (this.random.chance(0.5)) this.modelRevision++;
  }

  private meet(id: string, parentId: string | null | undefined) {
    if (!this.sessionIds.includes(id)) this.sessionIds.push(id);
    if (parentId) this.parentOf.set(id, parentId);
  }

  rootOf(id: string): string {
    return this.parentOf.has(id) ? this.rootOf(this.parentOf.get(id)!) : id;
  }

  /** Usually a child or a sibling, and otherwise anyone. */
  relativeOf(id: string) {
    const parents = [id, this.parentOf.get(id) ?? id];
    const near = this.sessionIds.filter((other) => parents.includes(this.parentOf.get(other)!));
    return this.random.pick(near.length > 0 && this.random.chance(0.9) ? near : this.sessionIds);
  }

  /** Text that appears nowhere else. */
  newText() {
    return `text ${++this.serial}.`;
  }

  randomDelegation() {
    return {
      task: this.newText(),
      provider: this.random.pick([
        "spawn",
        "spawn",
        "spawn",
        "fork",
        this.random.pick(EXTERNAL_NAMES),
      ]),
      schema: this.random.chance(0.3) ? SCORE_SCHEMA : undefined,
    };
  }

  count(kind: string) {
    this.counts[kind] = (this.counts[kind] ?? 0) + 1;
    return kind;
  }

  violation(description: string) {
    this.violations.push(description);
  }
}
