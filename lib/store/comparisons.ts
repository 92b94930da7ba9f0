import type { Database } from "@/lib/db/connection";
import type { ActivationRow } from "@/lib/db/schema/trees";
import { statusAfter } from "@/lib/domain/session";
import {
  MAX_LISTED_TOOL_CALLS,
  type ComparedRun,
  type Comparison,
  type Trial,
} from "@/lib/domain/trials";
import { addUsage, type Usage } from "@/lib/domain/usage";
import { required } from "@/lib/util/assert";
import { isJsonObject } from "@/lib/util/json";
import { readLatestResult } from "./results";
import { statusOf } from "./status";
import { isSettled, type Agent, type ChildAgent, type TrialAgent } from "./tree";
import { keptTrialsOf, readTask, readToolCalls } from "./trials";
import { rowsRunOf } from "./workflows";

export async function readComparison(db: Database, child: ChildAgent): Promise<Comparison> {
  const properties = child.firstActivation?.schema?.properties;
  return {
    label: child.entry.label,
    fields: isJsonObject(properties) ? Object.keys(properties) : [],
    template: templateOf(child),
    original: await readRun(db, child),
    trials: await Promise.all(keptTrialsOf(child).map((trial) => readTrial(db, trial))),
  };
}

function templateOf(child: ChildAgent): string | null {
  const tried = keptTrialsOf(child).flatMap(({ session }) => session.trial.template ?? []);
  return tried.at(-1) ?? rowsRunOf(child.parent, child.entry.callId)?.rowsJob.task ?? null;
}

async function readTrial(db: Database, trial: TrialAgent): Promise<Trial> {
  const { number, state, adoptedAs } = trial.session.trial;
  const filesError = adoptedAs ? trial.tree.activation(adoptedAs).cleanupError : null;
  return { ...(await readRun(db, trial)), number, state, filesError };
}

async function readRun(db: Database, child: ChildAgent): Promise<ComparedRun> {
  const runs = ownRunsOf(child);
  const last = required(runs.at(-1), "a child's first run is its own");
  // The rows can change while the rest is read.
  const standing = {
    id: child.id,
    model: child.session.lastModel ?? child.session.model,
    status: isSettled(last) ? statusAfter(last.stopReason) : statusOf(child),
    error: isSettled(last) ? last.error : null,
    workedMs: runs.reduce((sum, { workedMs }) => sum + workedMs, 0),
    workingSince: last.workingSince,
    usage: usageWithoutTrials(child),
  };
  const toolCalls = await readToolCalls(db, child);
  return {
    ...standing,
    task: await readTask(db, child),
    result: (await readLatestResult(db, child, runs))?.result ?? null,
    toolCalls: toolCalls.slice(0, MAX_LISTED_TOOL_CALLS),
    totalToolCalls: toolCalls.length,
  };
}

/** Oldest first, without those that only hold a trial's result. */
function ownRunsOf({ id, tree }: Agent): ActivationRow[] {
  return [...tree.activations.values()]
    .filter(({ childId, openedBy }) => childId === id && openedBy !== "adoption")
    .toSorted((a, b) => a.number - b.number);
}

function usageWithoutTrials({ session, children }: Agent): Usage {
  return children.map(usageWithoutTrials).reduce(addUsage, session.usage);
}
