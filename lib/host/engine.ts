import type { Audit } from "@/lib/access/audit";
import { TeamProjection } from "@/lib/access/projection";
import { SessionReader } from "@/lib/access/session-reader";
import { backgroundSubagents } from "@/lib/activations/background-subagents";
import { CapPauses } from "@/lib/activations/cap-pauses";
import { DeferralTimers } from "@/lib/activations/deferral-timers";
import type { DriverDeps } from "@/lib/activations/driver";
import type { ExternalAgent } from "@/lib/activations/external/agent";
import { ExternalExecution } from "@/lib/activations/external/execution";
import { foregroundSubagents } from "@/lib/activations/foreground-subagents";
import { ActivationManager } from "@/lib/activations/manager";
import { Outages } from "@/lib/activations/outages";
import { fork } from "@/lib/activations/providers/fork";
import { spawn } from "@/lib/activations/providers/spawn";
import { climbs } from "@/lib/activations/retries";
import { RuntimeRegistry } from "@/lib/activations/runtime-registry";
import { Slots } from "@/lib/activations/slots";
import { WorkClocks } from "@/lib/activations/work-clocks";
import { createCapGate } from "@/lib/agent/cap-gate";
import { Caps } from "@/lib/agent/caps";
import { FactTeller } from "@/lib/agent/context/facts";
import { StepMachine } from "@/lib/agent/machine";
import { ModelCaller } from "@/lib/agent/model/model-caller";
import { ProfileBuilder } from "@/lib/agent/model/profile-builder";
import { budgetLimit } from "@/lib/agent/operations/budget-limit";
import { capLimit } from "@/lib/agent/operations/cap-limit";
import { compaction } from "@/lib/agent/operations/compaction";
import { endOfTurn } from "@/lib/agent/operations/end-of-turn";
import { factUpdate } from "@/lib/agent/operations/fact-update";
import { haltedCalls } from "@/lib/agent/operations/halted-calls";
import { inbox } from "@/lib/agent/operations/inbox";
import { inference } from "@/lib/agent/operations/inference";
import { loopLimit } from "@/lib/agent/operations/loop-limit";
import { outage } from "@/lib/agent/operations/outage";
import { recipeChecks } from "@/lib/agent/operations/recipe-checks";
import { replyFaults } from "@/lib/agent/operations/reply-faults";
import { resultGuard } from "@/lib/agent/operations/result-guard";
import { resumption } from "@/lib/agent/operations/resumption";
import { stepLimit } from "@/lib/agent/operations/step-limit";
import { toolExecution } from "@/lib/agent/operations/tool-execution";
import type { ReplyReviewer } from "@/lib/agent/reply-review";
import { Toolbox, type Tool, type ToolSource } from "@/lib/agent/tool-calls/tool";
import type { Limits } from "@/lib/domain/limits";
import { ChatListFeed } from "@/lib/live/chat-list-feed";
import { LiveHub } from "@/lib/live/hub";
import { PresenceTracker } from "@/lib/live/presence";
import { StreamRegistry } from "@/lib/live/stream-registry";
import type { Models } from "@/lib/models/model";
import { Prober } from "@/lib/models/prober";
import { attachObservers, type Observer } from "@/lib/observability/observer";
import type { RecipeReader } from "@/lib/recipes/definition";
import type { Launcher } from "@/lib/recipes/launch";
import type { RecipeLibrary } from "@/lib/services/recipe-library";
import { TitleGenerator } from "@/lib/services/sessions/title-generator";
import type { Store } from "@/lib/store/store";
import type { Agent } from "@/lib/store/tree";
import { TreeCache } from "@/lib/store/tree-cache";
import { askUserTool } from "@/lib/tools/ask-user";
import { delegationTools } from "@/lib/tools/delegation-tools";
import { finalOutputTool } from "@/lib/tools/final-output";
import { mapRowsTool } from "@/lib/tools/map-rows";
import { moreToolsTool } from "@/lib/tools/more-tools";
import { readOutputTool } from "@/lib/tools/read-output";
import { workflowTool } from "@/lib/tools/workflow";
import type { Clock } from "@/lib/util/clock";
import type { Log } from "@/lib/util/log";
import { Timers } from "@/lib/util/timers";
import type { WorkflowFiles } from "@/lib/workflows/files";
import { requestedRuns } from "@/lib/workflows/requested-runs";
import { WorkflowRunner } from "@/lib/workflows/runner";
import type { WorkflowSandbox } from "@/lib/workflows/sandbox";
import { openRecipes } from "./recipes";

export interface EngineDeps {
  store: Store;
  audit: Audit;
  clock: Clock;
  newId: () => string;
  models: Models;
  limits: Limits;
  /** See `Platform`. */
  memoryBytes: number;
  log: Log;
  /** The tools that agents have besides the built-in ones. */
  tools?: Tool[];
  /** Tools that can change while the engine runs. They are offered after the others. */
  toolSources?: ToolSource[];
  externalAgents?: ExternalAgent[];
  /** Where scripts run. Without one, no agent is offered `workflow` or `map_rows`. */
  sandbox?: WorkflowSandbox;
  workflowFiles: WorkflowFiles;
  /** The bytes of an image part. */
  readImage?: (agent: Agent, file: string) => Promise<Uint8Array>;
  /** Without one, no reply shows a file. */
  reviewReply?: ReplyReviewer;
  applyChanges?: DriverDeps["applyChanges"];
  /** Without one, every recipe is refused. */
  recipeReader?: RecipeReader;
  /** Has a model name each chat that was given no title. */
  generatesTitles?: boolean;
  observers?: Observer[];
}

/** Runs the agents, and tells watchers what they do. People reach it through the services. */
export interface Engine {
  trees: TreeCache;
  manager: ActivationManager;
  timers: Timers;
  caps: Caps;
  recipes: RecipeLibrary;
  launcher: Launcher;
  titles?: TitleGenerator;
  projection: TeamProjection;
  sessionReader: SessionReader;
  hub: LiveHub;
  feed: ChatListFeed;
  presence: PresenceTracker;
  streams: StreamRegistry;
  /** Work is going on, and does not merely wait for a person or a timer. */
  isBusy(): boolean;
  /** What is held in memory for work under way. Both are zero at rest. */
  inUse(): { slots: number; runtimes: number };
  /** Suspends all work until the next start, and ends the live streams. */
  close(): Promise<void>;
}

/** Puts the engine together, and resolves once it has picked up all unfinished work. */
export async function startEngine(deps: EngineDeps): Promise<Engine> {
  const { store, clock, models, limits, log, sandbox, externalAgents = [], observers = [] } = deps;
  const caps = await Caps.open(deps);
  attachObservers(observers, store.writer, clock);
  const runtimes = new RuntimeRegistry(clock);
  const slots = new Slots(limits, deps.memoryBytes);
  const trees = new TreeCache(store, (tree) => {
    // A tree also leaves the cache while its agents wait for a person, and those keep their runtimes.
    if (!tree.deleted) return;
    for (const sessionId of tree.agents.keys()) void runtimes.release(sessionId);
  });
  const projection = new TeamProjection(() => models.defaultModel());
  const sessionReader = new SessionReader(store.database, trees, projection);
  const hub = new LiveHub(store, trees, clock);
  const feed = new ChatListFeed(store, trees, projection, clock, log);
  const toolbox = new Toolbox(finalOutputTool, deps.toolSources);
  const facts = new FactTeller(toolbox, models);
  const noteProgress = (agent: Agent): void => hub.noteProgress(agent);
  const timers = new Timers(clock);
  const prober = new Prober(models, clock);
  const caller = new ModelCaller({
    models,
    prober,
    profiles: new ProfileBuilder(toolbox, models),
    clock,
    outageOf: (fingerprint) => outages.of(fingerprint),
    onProgress: noteProgress,
    onAttempt: (agent, attempt) =>
      observers.forEach((observer) => observer.onModelAttempt(agent, attempt)),
    readImage: deps.readImage,
  });
  const titles = deps.generatesTitles
    ? new TitleGenerator(store.writer, trees, caller, caps, clock, log)
    : undefined;

  const { library, launcher } = openRecipes({ ...deps, toolbox });

  const capGate = createCapGate(caps, store.database);
  const machine = new StepMachine([
    new ExternalExecution({
      externalAgents,
      capGate,
      writer: store.writer,
      trees,
      runtimes,
      limits,
      onProgress: noteProgress,
      review: deps.reviewReply,
    }),
    haltedCalls(toolbox),
    toolExecution(toolbox, (agent) => runtimes.of(agent.id), deps.reviewReply),
    loopLimit,
    climbs,
    replyFaults(limits, capGate),
    inbox(facts),
    requestedRuns,
    resumption,
    recipeChecks,
    stepLimit(limits.maxSteps),
    capLimit(capGate),
    budgetLimit(limits),
    outage,
    factUpdate(facts, clock),
    compaction(caller),
    inference(caller, deps.reviewReply),
    foregroundSubagents,
    resultGuard,
    endOfTurn,
  ]);
  const manager = new ActivationManager({
    store,
    trees,
    machine,
    slots,
    runtimes,
    applyChanges: deps.applyChanges,
    toolbox,
    facts,
    models,
    launcher,
    limits,
    clock,
    log,
    providers: new Map(Object.entries({ spawn, fork: fork(trees) })),
    externalAgents,
    subagents: {
      background: backgroundSubagents(limits.resumeAttempts),
      foreground: foregroundSubagents,
    },
  });
  const outages: Outages = new Outages({ store, trees, models, prober, timers, clock, log });
  const deferralTimers = new DeferralTimers({ writer: store.writer, trees, timers, clock, log });
  const capPauses = new CapPauses({ store, trees, caps, timers, log });
  const rows = { store, manager, limits, files: deps.workflowFiles };
  const workflows = sandbox && new WorkflowRunner({ ...rows, trees, sandbox, clock, log });
  toolbox.add(
    ...delegationTools(manager, externalAgents),
    ...(workflows ? [workflowTool, mapRowsTool(rows)] : []),
    askUserTool,
    readOutputTool(store.database),
    ...(deps.tools ?? []),
    moreToolsTool(toolbox),
  );
  const workClocks = new WorkClocks(store.writer, trees, clock, log);
  await manager.recover((tree) => {
    outages.recover(tree);
    deferralTimers.followTree(tree);
    capPauses.follow(tree);
    workflows?.recover(tree);
  });

  return {
    trees,
    manager,
    timers,
    caps,
    recipes: library,
    launcher,
    titles,
    projection,
    sessionReader,
    hub,
    feed,
    presence: new PresenceTracker(),
    streams: new StreamRegistry(clock),
    isBusy: () => manager.isBusy || workflows?.isBusy === true,
    inUse: () => ({ slots: slots.claims, runtimes: runtimes.size }),
    async close() {
      workClocks.close();
      try {
        outages.close();
        deferralTimers.close();
        prober.close();
        await Promise.all([timers.close(), workflows?.close(), manager.close(), titles?.close()]);
      } finally {
        hub.close();
        feed.close();
      }
    },
  };
}
