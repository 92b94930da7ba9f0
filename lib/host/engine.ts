import { Audit } from "@/lib/access/audit";
import { TeamProjection } from "@/lib/access/projection";
import { Reading } from "@/lib/access/reading";
import { backgroundSubagents } from "@/lib/activations/background-subagents";
import type { ExternalAgent } from "@/lib/activations/external/agent";
import { ExternalExecution } from "@/lib/activations/external/execution";
import { foregroundSubagents } from "@/lib/activations/foreground-subagents";
import { ActivationManager } from "@/lib/activations/manager";
import { fork } from "@/lib/activations/providers/fork";
import { spawn } from "@/lib/activations/providers/spawn";
import { RuntimeRegistry } from "@/lib/activations/runtimes";
import { Slots } from "@/lib/activations/slots";
import { StepMachine } from "@/lib/agent/machine";
import { ModelCaller } from "@/lib/agent/model-call";
import { budgetLimit } from "@/lib/agent/operations/budget-limit";
import { chatResultGuard } from "@/lib/agent/operations/chat-result-guard";
import { compaction } from "@/lib/agent/operations/compaction";
import { endOfTurn } from "@/lib/agent/operations/end-of-turn";
import { finalOutputGuard } from "@/lib/agent/operations/final-output-guard";
import { haltedCalls } from "@/lib/agent/operations/halted-calls";
import { inbox } from "@/lib/agent/operations/inbox";
import { inference } from "@/lib/agent/operations/inference";
import { recipeChecks } from "@/lib/agent/operations/recipe-checks";
import { resumption } from "@/lib/agent/operations/resumption";
import { stepLimit } from "@/lib/agent/operations/step-limit";
import { toolExecution } from "@/lib/agent/operations/tool-execution";
import { Profiles } from "@/lib/agent/profiles";
import { Toolbox, type Tool, type ToolSource } from "@/lib/agent/tool";
import type { Clock } from "@/lib/domain/clock";
import type { Limits } from "@/lib/domain/limits";
import type { Log } from "@/lib/domain/log";
import { ChatFeed } from "@/lib/live/chat-feed";
import { Hub } from "@/lib/live/hub";
import { Presence } from "@/lib/live/presence";
import { Streams } from "@/lib/live/streams";
import type { Models } from "@/lib/models/model";
import type { RecipeReader } from "@/lib/recipes/definition";
import { Forest } from "@/lib/store/forest";
import type { Store } from "@/lib/store/store";
import type { Agent } from "@/lib/store/tree";
import { askUser } from "@/lib/tools/ask-user";
import { finalOutput } from "@/lib/tools/final-output";
import { readOutputTool } from "@/lib/tools/read-output";
import { summonTools } from "@/lib/tools/summon";
import { workflowTool } from "@/lib/tools/workflow";
import { requestedRuns } from "@/lib/workflows/requested-runs";
import { WorkflowRunner } from "@/lib/workflows/runner";
import type { Sandbox } from "@/lib/workflows/sandbox";
import { Approvals } from "./services/approvals";
import { ChatList } from "./services/chat-list";
import { tellObservers, type Observer } from "./observing/observer";
import { Outcomes } from "./services/outcomes";
import { Exports } from "./services/export/exports";
import { SavedWorkflows } from "./services/saved-workflows";
import type { Library } from "./services/recipes/library";
import { openRecipes } from "./services/recipes/open";
import { Sessions } from "./services/sessions";
import { Shares } from "./services/shares";
import { Steps } from "./services/steps";
import { Timelines } from "./services/timelines";
import { Titles } from "./services/titles";

export interface EngineParts {
  store: Store;
  clock: Clock;
  newId: () => string;
  models: Models;
  limits: Limits;
  log: Log;
  /** What the host offers agents besides delegation. */
  tools?: Tool[];
  /** Tools that can change while the engine runs. They are offered after the others. */
  toolSources?: ToolSource[];
  externalAgents?: ExternalAgent[];
  /** Where scripts run. Without one, no agent is offered `workflow`. */
  sandbox?: Sandbox;
  /** The bytes of an image part. */
  readImage?: (agent: Agent, file: string) => Promise<Uint8Array>;
  /** Without one, every recipe is refused. */
  recipeReader?: RecipeReader;
  /** Has a model name each chat that was given no title. */
  namesChats?: boolean;
  observers?: Observer[];
}

export interface Engine {
  sessions: Sessions;
  chatList: ChatList;
  outcomes: Outcomes;
  shares: Shares;
  exports: Exports;
  timelines: Timelines;
  steps: Steps;
  approvals: Approvals;
  savedWorkflows: SavedWorkflows;
  recipes: Library;
  manager: ActivationManager;
  forest: Forest;
  reading: Reading;
  streams: Streams;
  /** What is held in memory for work under way. Both are zero at rest. */
  inUse(): { slots: number; runtimes: number };
  /** Suspends all work until the next start, and ends the live streams. */
  close(): Promise<void>;
}

/** Puts the engine together, and resolves once it has picked up all unfinished work. */
export async function startEngine(parts: EngineParts): Promise<Engine> {
  const { store, clock, newId, models, limits, log, sandbox, externalAgents = [] } = parts;
  const { observers = [] } = parts;
  tellObservers(observers, store.writer, clock);
  const runtimes = new RuntimeRegistry(clock);
  const slots = new Slots(limits);
  const forest = new Forest(store, (tree) => {
    for (const sessionId of tree.agents.keys()) void runtimes.release(sessionId);
  });
  const projection = new TeamProjection(() => models.defaultModel());
  const reading = new Reading(store.database, forest, projection);
  const hub = new Hub(store, forest, clock);
  const streams = new Streams(clock);
  const feed = new ChatFeed(store, forest, projection, clock);
  const toolbox = new Toolbox(finalOutput, parts.toolSources);
  const noteProgress = (agent: Agent): void => hub.noteProgress(agent);
  const caller = new ModelCaller(
    models,
    new Profiles(toolbox, models),
    clock,
    noteProgress,
    (agent, attempt) => observers.forEach((observer) => observer.attempted(agent, attempt)),
    parts.readImage,
  );
  const titles = parts.namesChats ? new Titles(store.writer, forest, caller, clock) : undefined;

  const { library, launcher } = openRecipes({ ...parts, toolbox });

  const machine = new StepMachine([
    new ExternalExecution({
      programs: externalAgents,
      writer: store.writer,
      forest,
      runtimes,
      limits,
      onProgress: noteProgress,
    }),
    haltedCalls(toolbox),
    toolExecution(toolbox, (agent) => runtimes.of(agent.id)),
    inbox,
    requestedRuns,
    resumption,
    recipeChecks,
    stepLimit(limits.maxSteps),
    budgetLimit(limits),
    compaction(caller),
    inference(caller),
    foregroundSubagents,
    finalOutputGuard,
    chatResultGuard,
    endOfTurn,
  ]);
  const manager = new ActivationManager({
    store,
    forest,
    machine,
    slots,
    runtimes,
    toolbox,
    models,
    launcher,
    limits,
    clock,
    log,
    providers: new Map(Object.entries({ spawn, fork: fork(forest) })),
    externalAgents,
    subagents: {
      background: backgroundSubagents(limits.resumeAttempts),
      foreground: foregroundSubagents,
    },
  });
  const workflows = sandbox && new WorkflowRunner({ store, forest, manager, sandbox, clock, log });
  toolbox.add(
    ...summonTools(manager, externalAgents),
    ...(workflows ? [workflowTool] : []),
    askUser,
    readOutputTool(store.database),
    ...(parts.tools ?? []),
  );
  await manager.recover((tree) => workflows?.pickUp(tree));

  const sessions = new Sessions({
    store,
    forest,
    manager,
    hub,
    streams,
    feed,
    presence: new Presence(),
    titles,
    projection,
    reading,
    models,
    launcher,
    newId,
  });
  return {
    sessions,
    outcomes: new Outcomes(store, forest, reading),
    shares: new Shares({
      store,
      forest,
      sessions,
      reading,
      projection,
      streams,
      audit: new Audit(store.database, clock),
    }),
    exports: new Exports(store.database, reading, clock),
    timelines: new Timelines(store, reading, clock),
    steps: new Steps(store.database, forest, reading),
    chatList: new ChatList(store.database, forest, projection, feed),
    manager,
    forest,
    reading,
    streams,
    approvals: new Approvals(forest, store.writer),
    savedWorkflows: new SavedWorkflows({
      database: store.database,
      forest,
      manager,
      sessions,
      models,
      clock,
      newId,
    }),
    recipes: library,
    inUse: () => ({ slots: slots.claims, runtimes: runtimes.size }),
    async close() {
      try {
        await Promise.all([workflows?.close(), manager.close(), titles?.close()]);
      } finally {
        hub.close();
        feed.close();
      }
    },
  };
}
