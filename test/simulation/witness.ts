import { isDeepStrictEqual } from "node:util";
import { agentsWithHolds } from "@/lib/agent/holds";
import type { MessageRow, SessionRow } from "@/lib/db/schema/trees";
import { textOf } from "@/lib/domain/message";
import { renderParts } from "@/lib/domain/stored-parts";
import { addUsage, NO_USAGE, totalTokens, type Usage } from "@/lib/domain/usage";
import { openAsksOf } from "@/lib/store/status";
import type { Agent } from "@/lib/store/tree";
import { checkGroups } from "./groups";
import { flawIn, TOKEN_USD } from "./model";
import { OUTAGE } from "./outages";
import type { Process, World } from "./world";

/** A call that is cut off is reckoned from its whole request, and so is far larger than the rest. */
const MAX_ESTIMATE_TOKENS = 10_000;

/** Sees the run from outside: checks what must hold at every moment, and notes the rest for later. */
export class Witness {
  /** Where in which conversation each model call was made. A call's number is its index plus one. */
  readonly calls: string[] = [];
  readonly unsafeRuns = new Set<string>();
  /** Sessions that were stopped, and that nobody has written to since. */
  readonly silenced = new Set<string>();
  /** Requests, ending at row `seq`, that the next did not extend. Only a compaction excuses that. */
  readonly breaks: { sessionId: string; seq: number }[] = [];
  /** For each cancelled activation, the newest activation that there was at the time. */
  readonly cancellations = new Map<string, string>();
  private readonly requests: (readonly MessageRow[])[] = [];
  private readonly lastRequests = new Map<string, { request: string; seq: number }>();
  private readonly chats = new Map<
    string,
    { session: SessionRow; spare: Usage; isOnSpare: boolean }
  >();

  constructor(private readonly world: World) {}

  modelCalled(rows: readonly MessageRow[]) {
    const { sessionId, seq } = rows.at(-1)!;
    const last = rows.findLast(({ notes }) => !notes.talk);
    this.expect(last !== undefined && last.role !== "assistant", `Talk woke ${sessionId}`);
    const flaw = flawIn(rows);
    this.expect(!flaw, `The history of ${sessionId} is malformed: ${flaw}`);
    const request = rows.map((row) => `${row.id}/${row.parts.length} `).join("");
    const before = this.lastRequests.get(sessionId);
    if (before && !request.startsWith(before.request)) this.breaks.push({ sessionId, ...before });
    this.lastRequests.set(sessionId, { request, seq });
    this.expect(!this.silenced.has(sessionId), `${sessionId} called the model after a stop`);
    this.requests.push([...rows]);
    return this.calls.push(`${sessionId}:${seq}`);
  }

  /** A reply that a stop cut short has only an estimate, so its number is read from its words. */
  requestFor({ step, parts }: MessageRow) {
    const { estimated, inputTokens } = step!.usage;
    const number = estimated ? Number(/\d+/.exec(textOf(renderParts(parts)))![0]) : inputTokens;
    return this.requests[number - 1]!;
  }

  unsafeToolRan(callId: string) {
    this.expect(!this.unsafeRuns.has(callId), `The unsafe call ${callId} ran twice`);
    this.unsafeRuns.add(callId);
  }

  /** Counts the children that are really in a model call or a tool, whatever their rows say. */
  async whileAtWork(process: Process, sessionId: string, work: () => Promise<void>) {
    const { world } = this;
    if (!world.parentOf.has(sessionId)) return work();
    process.atWork.push(sessionId);
    const working = [...new Set(process.atWork)];
    const inTree = working.filter((id) => world.rootOf(id) === world.rootOf(sessionId));
    this.expect(inTree.length <= world.plan.limits.maxRunning, "Too many run in one tree");
    this.expect(working.length <= world.plan.limits.maxRunningTotal, "Too many run in all");
    try {
      await work();
    } finally {
      process.atWork.splice(process.atWork.indexOf(sessionId), 1);
    }
  }

  changed(agent: Agent) {
    const { tree, depth, session, activation } = agent;
    checkGroups(this.world, agent);
    const { limits } = this.world.plan;
    const { treeUsage } = tree.root.session;
    const budgetFrom = addUsage(
      tree.root.session.budgetFrom ?? NO_USAGE,
      this.spareUsageOf(tree.root.session),
    );
    const calls = treeUsage.calls - budgetFrom.calls;
    const tokens = totalTokens(treeUsage) - totalTokens(budgetFrom);
    // Calls in flight when the tokens run out are still stored.
    const estimates = treeUsage.estimatedCalls - budgetFrom.estimatedCalls;
    const overshoot =
      (limits.maxRunning + 1) * (this.calls.length + 300) + estimates * MAX_ESTIMATE_TOKENS;
    this.expect(calls <= limits.budgetCalls, "The budget of calls was overspent");
    this.expect(tokens <= limits.budgetTokens + overshoot, "The budget of tokens was overspent");
    const dollars = treeUsage.knownCost - budgetFrom.knownCost;
    const inFlightUsd = (limits.maxRunning + 1) * 300 * TOKEN_USD;
    this.expect(dollars <= limits.budgetUsd + inFlightUsd, "The budget of money was overspent");
    if (session.budgetPause?.message.includes("$")) this.world.count("pause for money");
    this.expect(depth <= limits.maxDepth, "The tree is too deep");
    this.expect(tree.agents.size - 1 <= limits.maxChildren, "The tree has too many children");
    this.expect(session.steps <= limits.maxSteps, `${session.id} took too many steps`);
    const asks = [...tree.agents.values()].flatMap(openAsksOf);
    this.expect(asks.length === tree.root.session.openAsks, "The count of open asks is wrong");
    if (session.budgetPause) this.world.count("budget pause");
    if (activation?.stopReason === "cancelled" && !this.cancellations.has(activation.id))
      this.cancellations.set(activation.id, [...tree.activations.keys()].toSorted().at(-1)!);
    const error = activation?.error ?? session.stop?.message;
    this.expect(!error?.includes(OUTAGE), `${session.id} failed because of an outage`);
    if (session.hold) this.world.count(activation ? "held child" : "held chat");
    if (session.outagePause) this.world.count("outage pause");
    const isPausedForNobody = tree.root.session.outagePause && agentsWithHolds(tree).length === 0;
    this.expect(!isPausedForNobody, "A tree is paused for an outage that nobody waits for");
    const hasFinished =
      activation?.stopReason === "completed" && activation.openedBy !== "adoption";
    if (hasFinished && activation.settledAt === null) {
      const unread = tree.agents
        .get(session.id)!
        .inbox.filter((input) => input.message.userVisible);
      this.expect(unread.length === 0, `${session.id} finished with a message unread`);
    }
  }

  /** What the chat's own agent has spent on answering people since its budget ran out. */
  private spareUsageOf(session: SessionRow) {
    const before = this.chats.get(session.id);
    const isSameBudget = isDeepStrictEqual(before?.session.budgetFrom, session.budgetFrom);
    const spare = { ...(before && isSameBudget ? before.spare : NO_USAGE) };
    if (before?.isOnSpare && isSameBudget) {
      for (const key in spare) spare[key] += session.usage[key] - before.session.usage[key];
    }
    if (spare.calls > 0) this.world.count("spare call");
    // A stop takes the spare calls away before the one that it cut short is charged.
    const isOnSpare = !!session.spareCalls || (!!session.stop && !!before?.isOnSpare);
    this.chats.set(session.id, { session, spare, isOnSpare });
    return spare;
  }

  private expect(holds: boolean, violation: string) {
    if (!holds) this.world.violation(violation);
  }
}
