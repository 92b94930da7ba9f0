import { handOverReport } from "@/lib/activations/external/endings";
import type { ActivationManager } from "@/lib/activations/manager";
import { endWorkflow } from "@/lib/agent/endings";
import { unlessAborted, type Clock } from "@/lib/domain/clock";
import { argumentsOf, callsOf } from "@/lib/domain/message";
import type { WorkflowCall } from "@/lib/domain/workflow-requests";
import type { Forest } from "@/lib/store/forest";
import type { CallEnding, WorkflowRow } from "@/lib/store/schema/workflows";
import type { Store } from "@/lib/store/store";
import { isExternal, type Agent } from "@/lib/store/tree";
import { appendToJournal, readJournal, workflowOf } from "@/lib/store/workflows";
import { Calls } from "./calls";
import type { Program, Sandbox, Standing } from "./sandbox";
import type { Seat, Seats } from "./seats";

export interface PlayParts {
  store: Store;
  forest: Forest;
  manager: ActivationManager;
  sandbox: Sandbox;
  seats: Seats;
  clock: Clock;
}

/**
 * Runs a workflow from its journal to its end. Each round gives the script the endings that have
 * arrived, stores them with the script's progress, and only then starts the children that it asked
 * for. So whatever cuts a round short, a replay leads to the same calls.
 */
export async function play(
  { store, forest, manager, sandbox, seats, clock }: PlayParts,
  agent: Agent,
  workflow: WorkflowRow,
  signal: AbortSignal,
): Promise<void> {
  const { callId } = workflow;
  const program = await programOf(forest, agent, workflow);
  const calls = new Calls(manager, clock, workflow);
  const seat: Seat = {};
  const stillRunning = (): WorkflowRow | undefined => {
    const row = workflowOf(agent, callId)!;
    return row.status === "running" ? row : undefined;
  };
  let journalled = 0;

  async function advance(endings: CallEnding[]): Promise<Standing> {
    if (seat.script) return seat.script.advance(endings);
    const journal = await readJournal(store.database, workflow);
    journalled = journal.length;
    signal.throwIfAborted();
    seat.script = sandbox(program, signal);
    return seat.script.advance([...journal, ...endings]);
  }

  try {
    for (let endings: CallEnding[] = []; ;) {
      const { calls: made, progress, end } = await seats.use(seat, () => advance(endings));
      if (end) calls.stopCreating();
      await store.writer.commit((tx) => {
        const row = stillRunning();
        if (!row) return;
        appendToJournal(tx, agent, callId, journalled, endings);
        for (const { childId } of endings) {
          const child = agent.tree.agents.get(childId ?? "");
          if (child && isExternal(child)) handOverReport(tx, child);
        }
        tx.putWorkflow(agent, { ...row, progress });
        if (end) endWorkflow(tx, agent, callId, end.status, end.text);
      });
      if (signal.aborted || !stillRunning()) return;
      journalled += endings.length;
      calls.dispose(endings.map(({ key }) => key));
      calls.begin(made);
      endings = await unlessAborted(calls.nextEndings(), signal);
    }
  } finally {
    calls.stopCreating();
    // After a shutdown or a storage error, the next run takes the children over as they are.
    if (!stillRunning()) calls.dispose();
    await seats.vacate(seat);
  }
}

async function programOf(forest: Forest, agent: Agent, workflow: WorkflowRow): Promise<Program> {
  const { callId, seq, seed, createdAt } = workflow;
  const { parts } = (await forest.historyOf(agent))[seq - 1]!;
  const call = callsOf(parts).find(({ id }) => id === callId)!;
  const { script, args } = argumentsOf(call) as WorkflowCall;
  return { script, args: args ?? {}, seed, startedAt: createdAt };
}
