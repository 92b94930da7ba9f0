import { withAuthorizedSession } from "@/lib/access/authorized-session";
import type { ActivationManager } from "@/lib/activations/manager";
import { checkCanBeTried, type TrialRequest } from "@/lib/activations/trials/creation";
import { checkCanBeAdopted, originalOf } from "@/lib/activations/trials/endings";
import type { Database } from "@/lib/db/connection";
import { actorOf, type Principal } from "@/lib/domain/principal";
import type { NewTrials } from "@/lib/domain/trial-requests";
import type { ChangedFiles, Comparison } from "@/lib/domain/trials";
import { readComparison } from "@/lib/store/comparisons";
import { isTrial, type ChildAgent, type Tree, type TrialAgent } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import { readTask } from "@/lib/store/trials";
import { takeBaseline } from "@/lib/tools/workspace/copies/baseline";
import { OwnCopy } from "@/lib/tools/workspace/copies/own-copy";
import type { Workspaces } from "@/lib/tools/workspace/workspaces";
import { Problem } from "@/lib/util/problem";
import type { RowsRuns } from "./rows-runs";

interface TrialsDeps {
  database: Database;
  trees: TreeCache;
  manager: ActivationManager;
  workspaces: Workspaces;
  rowsRuns: RowsRuns;
}

/** Starts, compares, adopts and discards trials. `id` is any session of their chat. */
export class Trials {
  constructor(private readonly deps: TrialsDeps) {}

  /** One trial for each child, in the order given. The same `key` twice starts them once. */
  start(
    principal: Principal,
    id: string,
    { children, template, model }: NewTrials,
    key?: string,
  ): Promise<{ trialIds: string[] }> {
    const { database, trees, manager, workspaces, rowsRuns } = this.deps;
    return withAuthorizedSession(trees, principal, "write", id, async ({ tree }) => {
      const tasks: Pick<TrialRequest, "original" | "task" | "template">[] = [];
      // One after another, so that a sheet is read once.
      for (const { id: childId, task } of children) {
        const original = originalIn(tree, childId);
        if (task === undefined && template !== undefined) {
          tasks.push({ original, template, task: await rowsRuns.fillTemplate(original, template) });
        } else tasks.push({ original, task: task ?? (await readTask(database, original)) });
      }
      const baseline = await takeBaseline(workspaces.usedBy(tree.root));
      const shared = { model, baseline, person: actorOf(principal) };
      const requests = tasks.map((one, at) => ({ ...one, ...shared, key: key && `${key}:${at}` }));
      return { trialIds: await manager.startTrials(requests) };
    });
  }

  compare(
    principal: Principal,
    id: string,
    childIds: string[],
  ): Promise<{ comparisons: Comparison[] }> {
    const { database, trees } = this.deps;
    return withAuthorizedSession(trees, principal, "read", id, async ({ tree }) => {
      const compare = (child: ChildAgent): Promise<Comparison> => readComparison(database, child);
      const originals = childIds.map((childId) => originalIn(tree, childId));
      return { comparisons: await Promise.all(originals.map(compare)) };
    });
  }

  changes(principal: Principal, id: string, trialId: string): Promise<ChangedFiles> {
    const { trees, workspaces } = this.deps;
    return withAuthorizedSession(trees, principal, "read", id, ({ tree }) =>
      workspaces.copyOf(trialIn(tree, trialId)).changes(),
    );
  }

  /** All of them or none, as one Retry. One that has been adopted already is passed over. */
  adopt(principal: Principal, id: string, trialIds: string[]): Promise<void> {
    const { database, trees, manager, workspaces } = this.deps;
    return withAuthorizedSession(trees, principal, "write", id, async ({ tree }) => {
      const trials = [...new Set(trialIds)].map((trialId) => trialIn(tree, trialId));
      if (new Set(trials.map(originalOf)).size < trials.length) {
        throw new Problem(400, "trialIds: only one trial of a child can be adopted at a time");
      }
      const isDue = ({ session }: TrialAgent): boolean => session.trial.state !== "adopted";
      for (const trial of trials.filter(isDue)) checkCanBeAdopted(trial);
      const adoptions = await Promise.all(
        trials.map(async (trial) => ({
          trial,
          activationId: trial.activation.id,
          task: await readTask(database, trial),
        })),
      );
      const copies = trials.map((trial) => workspaces.copyOf(trial));
      await OwnCopy.applyTogether(workspaces.usedBy(tree.root), copies, () =>
        manager.adoptTrials(
          adoptions.filter(({ trial }) => isDue(trial)),
          actorOf(principal),
        ),
      );
    });
  }

  discard(principal: Principal, id: string, trialId: string): Promise<void> {
    const { trees, manager, workspaces } = this.deps;
    return withAuthorizedSession(trees, principal, "write", id, async ({ tree }) => {
      const trial = trialIn(tree, trialId);
      await manager.discardTrial(trial, actorOf(principal));
      await workspaces.removeCopy(trial);
    });
  }
}

function originalIn({ agents }: Tree, id: string): ChildAgent {
  const agent = agents.get(id);
  if (!agent) throw new Problem(404, `This chat has no child with the id ${JSON.stringify(id)}.`);
  checkCanBeTried(agent);
  return agent;
}

function trialIn({ agents }: Tree, id: string): TrialAgent {
  const agent = agents.get(id);
  if (agent && isTrial(agent)) return agent;
  throw new Problem(404, `This chat has no trial with the id ${JSON.stringify(id)}.`);
}
