import { setAsks } from "@/lib/agent/asks";
import { budgetPauseFor, pauseIfExhausted } from "@/lib/agent/budget";
import type { CapGate } from "@/lib/agent/cap-gate";
import { endWithoutResult } from "@/lib/agent/endings";
import type { Operation, Step, StepWork } from "@/lib/agent/operation";
import type { ReplyReviewer } from "@/lib/agent/reply-review";
import type { AskRequest } from "@/lib/domain/asks";
import type { Limits } from "@/lib/domain/limits";
import { hasEnded } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isExternal, type Agent, type ExternalChild } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import type { Writer } from "@/lib/store/writer";
import type { RuntimeRegistry } from "../runtime-registry";
import type { ExternalAgent } from "./agent";
import { startRequirements, decideWithoutAsking } from "./asks";
import { externalPrompt } from "./result";
import { ExternalRun } from "./run";

interface ExecutionDeps {
  externalAgents: readonly ExternalAgent[];
  capGate: CapGate;
  writer: Writer;
  trees: TreeCache;
  runtimes: RuntimeRegistry;
  limits: Limits;
  onProgress: (agent: Agent) => void;
  review?: ReplyReviewer;
}

/** The only operation of an external child: it gets approval, starts the program, and waits. */
export class ExternalExecution implements Operation {
  private readonly runs = new Map<Agent, ExternalRun>();
  /** The steps that wait for their program, each until its child's rows change. */
  private readonly sleepers = new Map<Agent, () => void>();

  constructor(private readonly deps: ExecutionDeps) {
    deps.writer.on("agent-changed", ({ agent }) => this.sleepers.get(agent)?.());
    deps.writer.on("tree-deleted", ({ tree }) => {
      for (const [child, run] of this.runs) if (child.tree === tree) void run.close();
    });
  }

  plan(child: Agent): StepWork | "park" | undefined {
    if (!isExternal(child)) return undefined;
    const { asks } = child.session;
    if (hasEnded(child) || (asks.length > 0 && asks.every(({ answer }) => !answer))) return "park";
    const { task } = child.activation.external;
    if (task !== null) {
      if (child.tree.root.session.budgetPause) return "park";
      return this.deps.capGate(child.tree) ?? ((step) => this.start(child, task, step));
    }
    if (asks.length > 0) return (step) => this.passOnAnswers(child, step);
    return ({ signal }) => this.sleep(child, signal);
  }

  private async start(child: ExternalChild, task: string, { commit, signal }: Step): Promise<void> {
    const { externalAgents, trees, runtimes, limits, onProgress, review } = this.deps;
    const { provider } = child.entry;
    const { schema } = child.activation;
    const externalAgent = externalAgents.find(({ name }) => name === provider);
    if (!externalAgent) {
      const error = `The server no longer has an external agent named "${provider}".`;
      return commit((tx) => endWithoutResult(tx, child, "error", error));
    }
    const { tree } = child;
    if (budgetPauseFor(tree, limits)) return commit((tx) => pauseIfExhausted(tx, tree, limits));
    // Counted from the check on, or another could be given the same call while this is stored.
    tree.callsInFlight++;
    try {
      const begins = await commit(
        (tx) => !signal.aborted && claimTask(tx, child, startRequirements(externalAgent, task).ask),
      );
      if (!begins || signal.aborted) return;
    } finally {
      tree.callsInFlight--;
    }
    const run = new ExternalRun(
      child,
      externalAgent,
      externalPrompt(task, schema),
      commit,
      onProgress,
      review,
    );
    // A tree whose children only wait for people would be dropped from the cache.
    const release = trees.hold(tree);
    this.runs.set(child, run);
    void run.ended.finally(() => this.runs.delete(child)).finally(release);
    await runtimes.of(child.id).use("external agent", () => Promise.resolve(run));
  }

  private async passOnAnswers(child: ExternalChild, { commit }: Step): Promise<void> {
    const before = await commit((tx) => {
      const { asks } = child.session;
      const open = asks.filter(({ answer }) => !answer);
      setAsks(tx, child, open);
      return asks;
    });
    for (const { id, answer } of before) if (answer) this.runs.get(child)?.reply(id, answer.allow);
  }

  private sleep(child: Agent, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        this.sleepers.delete(child);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      this.sleepers.set(child, wake);
      signal.addEventListener("abort", wake);
    });
  }
}

/** Takes the task out of the rows before the program gets it, so that none can get it twice. */
function claimTask(tx: Transaction, child: ExternalChild, ask: AskRequest | undefined): boolean {
  if (hasEnded(child) || (ask && !checkApproval(tx, child, ask))) return false;
  tx.updateActivation(child, { external: { ...child.activation.external, task: null } });
  return true;
}

/** Whether it may start. If not, a person has now been asked, or it has been cancelled. */
function checkApproval(tx: Transaction, child: ExternalChild, ask: AskRequest): boolean {
  const { external } = child.activation;
  const answer = child.session.asks[0]?.answer;
  const verdict = answer?.allow ?? (external.isApproved || decideWithoutAsking(child.tree, ask));
  if (verdict === undefined) {
    const id = tx.newId();
    setAsks(tx, child, [{ ...ask, id, callId: id, createdAt: tx.now }]);
  } else if (verdict) {
    setAsks(tx, child, []);
    tx.updateActivation(child, { external: { ...external, isApproved: true } });
  } else {
    endWithoutResult(
      tx,
      child,
      "cancelled",
      `A person refused to start it. ${answer?.text ?? ""}`.trim(),
    );
  }
  return verdict === true;
}
