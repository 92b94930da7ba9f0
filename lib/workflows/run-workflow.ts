import { handOverReport } from "@/lib/activations/external/endings";
import type { ActivationManager } from "@/lib/activations/manager";
import type { AgentCallOutcome, WorkflowRow } from "@/lib/db/schema/workflows";
import { argumentsOf, toolCallsOf } from "@/lib/domain/message";
import type { WorkflowCall } from "@/lib/domain/workflow-requests";
import type { Store } from "@/lib/store/store";
import { isExternal, type Agent } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import { appendToJournal, readJournal, stillRunning } from "@/lib/store/workflows";
import { required } from "@/lib/util/assert";
import { unlessAborted, type Clock } from "@/lib/util/clock";
import { AgentCalls } from "./agent-calls";
import { FileCalls } from "./file-calls";
import type { WorkflowFiles } from "./files";
import { retriedOutcomes } from "./retried-outcomes";
import type { WorkflowProgram, WorkflowSandbox, ScriptEnd, ScriptState } from "./sandbox";
import type { ScriptHolder, ScriptPool } from "./script-pool";

export interface WorkflowRunDeps {
  store: Store;
  trees: TreeCache;
  manager: ActivationManager;
  sandbox: WorkflowSandbox;
  files: WorkflowFiles;
  scripts: ScriptPool;
  clock: Clock;
}

/**
 * Runs a workflow from its journal to its end. Each round gives the script the endings that have
 * arrived, stores them with the script's progress, and only then starts the children that it asked
 * for. So whatever cuts a round short, a replay leads to the same calls. Undefined if it was stopped.
 */
export async function runWorkflow(
  { store, trees, manager, sandbox, files, scripts, clock }: WorkflowRunDeps,
  agent: Agent,
  workflow: WorkflowRow,
  signal: AbortSignal,
): Promise<ScriptEnd | undefined> {
  const { callId } = workflow;
  const program = await programOf(trees, agent, workflow);
  const fileCalls = new FileCalls(files, agent, workflow);
  const calls = new AgentCalls(manager, clock, workflow, fileCalls);
  const holder: ScriptHolder = {};
  const revise = retriedOutcomes(manager, agent, callId);
  let journalled = 0;

  async function advance(endings: AgentCallOutcome[]): Promise<ScriptState> {
    if (holder.script) return holder.script.advance(await fileCalls.withTexts(endings));
    const journal = await revise(await readJournal(store.database, workflow));
    journalled = journal.length;
    const heard = await fileCalls.withTexts([...journal, ...endings]);
    signal.throwIfAborted();
    holder.script = sandbox(program, signal);
    return holder.script.advance(heard);
  }

  try {
    for (let endings: AgentCallOutcome[] = []; ;) {
      const { calls: made, progress, end } = await scripts.use(holder, () => advance(endings));
      if (end) calls.stopCreating();
      await store.writer.commit((tx) => {
        const row = stillRunning(agent, workflow);
        if (!row) return;
        appendToJournal(tx, agent, callId, journalled, endings);
        for (const { childId } of endings) {
          const child = agent.tree.agents.get(childId ?? "");
          if (child && isExternal(child)) handOverReport(tx, child);
        }
        tx.putWorkflow(agent, { ...row, progress });
      });
      if (signal.aborted || !stillRunning(agent, workflow)) return undefined;
      if (end) return { ...end, text: end.text + fileCalls.describeKept() };
      journalled += endings.length;
      calls.begin(made);
      endings = await revise(await unlessAborted(calls.nextEndings(), signal));
    }
  } finally {
    calls.stopCreating();
    await scripts.evict(holder);
  }
}

async function programOf(
  trees: TreeCache,
  agent: Agent,
  workflow: WorkflowRow,
): Promise<WorkflowProgram> {
  const { callId, seq, seed, createdAt, replays } = workflow;
  const calls = toolCallsOf((await trees.historyOf(agent))[seq - 1]?.parts ?? []);
  const call = required(
    calls.find(({ id }) => id === callId),
    "a workflow's row names the call that began it",
  );
  const { script, args } = argumentsOf(call) as WorkflowCall;
  return { script, args: args ?? {}, seed, startedAt: createdAt, isRevised: replays > 0 };
}
