import { appendToolAnswer, newCallId } from "@/lib/agent/conversation";
import { cancelSubtree, captureResult, endClimbs } from "@/lib/agent/endings";
import { answerHaltedCalls } from "@/lib/agent/tool-calls/halted";
import type { Toolbox } from "@/lib/agent/tool-calls/tool";
import type { Limits } from "@/lib/domain/limits";
import type { ToolCallPart } from "@/lib/domain/message";
import type { Actor } from "@/lib/domain/principal";
import type { TrialState } from "@/lib/domain/session";
import { climbingBeneath } from "@/lib/store/climbs";
import { reportOf } from "@/lib/store/report";
import { statusOf } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isSettled, type ChildAgent, type TrialAgent } from "@/lib/store/tree";
import { Problem } from "@/lib/util/problem";
import { beginRetry, firstActivationOf, openRerun } from "../retries";

export interface Adoption {
  trial: TrialAgent;
  /** The run that was checked for conflicts. */
  activationId: string;
  /** What the trial was asked to do. */
  task: string;
}

export function originalOf({ tree, session }: TrialAgent): ChildAgent {
  return tree.agent(session.trial.of) as ChildAgent;
}

/** The trial whose result a child's latest run holds, if it holds one. */
export function adoptedBy({ trials, activation }: ChildAgent): TrialAgent | undefined {
  return trials.find(({ session }) => session.trial.adoptedAs === activation.id);
}

export function checkCanBeAdopted(trial: TrialAgent): void {
  const refuse = (why: string): never => {
    throw new Problem(409, `${JSON.stringify(trial.entry.label)} cannot be adopted: ${why}.`);
  };
  const { state } = trial.session.trial;
  if (state !== "open") refuse(`it has been ${state}`);
  if (statusOf(trial) !== "completed") refuse("it has not completed");
  const isAtWork = [...trial.tree.unsettled].some((child) => child.isWithin(trial));
  if (isAtWork || climbingBeneath(trial).length > 0) refuse("its children are still at work");
  if (!isSettled(originalOf(trial).activation)) {
    refuse("its original is still at work. Stop that, or wait for it to end");
  }
}

/**
 * One Retry action, whose runs end at once with the trials' results. Each is then settled like any
 * other, once its trial's file changes are made. The originals' conversations must be loaded.
 */
export function adoptTrials(
  tx: Transaction,
  adoptions: Adoption[],
  person: Actor,
  { limits, toolbox }: { limits: Limits; toolbox: Toolbox },
): void {
  if (!adoptions[0]) return;
  const retryId = beginRetry(tx, adoptions[0].trial.tree, limits);
  for (const adoption of adoptions) {
    const { trial } = adoption;
    checkCanBeAdopted(trial);
    const child = originalOf(trial);
    if (!child.cachedHistory || trial.activation.id !== adoption.activationId) {
      throw new Problem(409, "The trial or its original has just run again. Compare them anew.");
    }
    answerHaltedCalls(tx, child, toolbox);
    const { schema, delivery } = firstActivationOf(child);
    openRerun(tx, child, { openedBy: "adoption", retryId, schema, delivery });
    takeResult(tx, child, adoption, person);
    endTrial(tx, trial, "adopted", child.activation.id);
  }
}

/** Discarding it again changes nothing. */
export function discardTrial(tx: Transaction, trial: TrialAgent, person: Actor): void {
  if (trial.session.trial.state === "adopted") {
    throw new Problem(409, "This trial has been adopted, so it stays as the record of that.");
  }
  cancelSubtree(tx, trial, `Discarded by ${person.name}.`);
  endClimbs(tx, trial);
  endTrial(tx, trial, "discarded");
}

function endTrial(tx: Transaction, trial: TrialAgent, state: TrialState, adoptedAs?: string): void {
  tx.updateSession(trial, { trial: { ...trial.session.trial, state, adoptedAs } });
}

/** Stored as a real call, so that every result is read from the conversation in the same way. */
function takeResult(
  tx: Transaction,
  child: ChildAgent,
  { trial, task }: Adoption,
  person: Actor,
): void {
  const { lastModel, trial: record } = trial.session;
  const text = `The result below comes from trial ${record.number}, a separate run on ${lastModel} with this task:\n\n${task}`;
  const forModel = "A person adopted it in place of yours, together with its changes to files.";
  tx.append(child, {
    role: "user",
    author: person,
    parts: [
      { type: "text", text },
      { type: "context", text: forModel },
    ],
    notes: { adopted: { trialId: trial.id } },
  });
  const call: ToolCallPart = {
    type: "tool-call",
    id: newCallId(tx),
    name: "final_output",
    arguments: JSON.stringify(reportOf(trial).result),
  };
  const notes = { synthetic: true } as const;
  const { seq } = tx.append(child, {
    role: "assistant",
    author: child.actor,
    parts: [call],
    notes,
  });
  const files = trial.activation.resultFiles ?? undefined;
  appendToolAnswer(tx, child, call, { text: "Accepted.", notes: { ...notes, files } });
  captureResult(tx, child, seq, call.id, files);
}
