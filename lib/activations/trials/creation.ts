// A trial is a sibling of the child that it tries again, so it has the same depth, and a fork's
// inherits the same rows. `Agent.isWithin` and `openActivation` keep it from their parent.
import type { FactTeller } from "@/lib/agent/context/facts";
import type { TrialRecord } from "@/lib/db/schema/trials";
import type { Limits } from "@/lib/domain/limits";
import type { Actor } from "@/lib/domain/principal";
import { escapeReservedTags } from "@/lib/domain/quoting";
import { MAX_OPEN_TRIALS_PER_CHAT, MAX_OPEN_TRIALS_PER_CHILD } from "@/lib/domain/trials";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, isExternal, type Agent, type ChildAgent } from "@/lib/store/tree";
import { isOpenTrial } from "@/lib/store/trials";
import { Problem } from "@/lib/util/problem";
import { asTitle } from "@/lib/util/text";
import { createChild } from "../creation";
import { FORK_PREFACE } from "../providers/fork";
import { firstActivationOf } from "../retries";

/** Leaves room in a label for the trial's number. */
const LABEL_CHARS = 150;

export interface TrialRequest extends Pick<TrialRecord, "baseline" | "template"> {
  original: ChildAgent;
  task: string;
  model?: string;
  person: Actor;
  /** The same key twice makes one trial. */
  key?: string;
}

export function checkCanBeTried(agent: Agent): asserts agent is ChildAgent {
  if (!isChild(agent)) throw new Problem(409, "Only a child can be tried again, not a chat.");
  const label = JSON.stringify(agent.entry.label);
  if (isExternal(agent)) {
    const why = "It has its own model and tools, and its task is not kept.";
    throw new Problem(409, `${label} is an external agent, which cannot be tried again. ${why}`);
  }
  if (agent.trial) {
    throw new Problem(409, `${label} is part of a trial. Try that trial's original again instead.`);
  }
}

export function createTrial(
  tx: Transaction,
  { original, task, model, person, baseline, template, key }: TrialRequest,
  deps: { limits: Limits; facts: Pick<FactTeller, "tell"> },
): ChildAgent {
  checkTrialLimits(original);
  const { parent, entry, session } = original;
  const { persona, inheritedSeq, setup, tools, effort, delegation, firstCwd } = session;
  const number = original.trials.length + 1;
  const request = {
    parentId: parent.id,
    person,
    key,
    // Most of it is still a model's words, or a sheet's.
    task: escapeReservedTags(task),
    label: `${asTitle(entry.label, LABEL_CHARS)} (trial ${number})`,
    provider: entry.provider,
    delivery: "caller",
  } as const;
  const trial = { of: original.id, number, baseline, template, state: "open" } as const;
  const start = {
    persona,
    inheritedSeq,
    // It does not wait in its original's sequence.
    setup: setup && { ...setup, lane: undefined },
    schema: firstActivationOf(original).schema,
    preface: entry.provider === "fork" ? FORK_PREFACE : undefined,
    settings: { model: model ?? session.model, tools, effort, delegation, firstCwd, trial },
  };
  return createChild(tx, parent, request, start, deps);
}

function checkTrialLimits({ trials, tree, entry }: ChildAgent): void {
  const refuse = (who: string, limit: number): never => {
    throw new Problem(409, `${who} has its limit of ${limit} open trials. Discard one first.`);
  };
  if (trials.filter(isOpenTrial).length >= MAX_OPEN_TRIALS_PER_CHILD) {
    refuse(JSON.stringify(entry.label), MAX_OPEN_TRIALS_PER_CHILD);
  }
  if ([...tree.agents.values()].filter(isOpenTrial).length >= MAX_OPEN_TRIALS_PER_CHAT) {
    refuse("This chat", MAX_OPEN_TRIALS_PER_CHAT);
  }
}
