import { declineAsksOnStop } from "@/lib/agent/asks";
import { pauseIfExhausted } from "@/lib/agent/budget";
import type { FactTeller } from "@/lib/agent/context/facts";
import { cancelSubtree, stopChat } from "@/lib/agent/endings";
import { checkResultSchema } from "@/lib/agent/result/schema";
import { WEB_SEARCH, type Toolbox } from "@/lib/agent/tool-calls/tool";
import type { ActivationRow } from "@/lib/db/schema/trees";
import type { BulkAction, BulkActionOutcome } from "@/lib/domain/bulk-actions";
import type { Limits } from "@/lib/domain/limits";
import type { InputMode } from "@/lib/domain/message";
import type { Actor } from "@/lib/domain/principal";
import { NO_MODEL_MESSAGE, type Models } from "@/lib/models/model";
import type { Launcher } from "@/lib/recipes/launch";
import { readUnfinishedRoots, wasInputAccepted } from "@/lib/store/queries";
import { hasEnded } from "@/lib/store/status";
import type { Store } from "@/lib/store/store";
import { isChild, type Agent, type ChildAgent, type Tree, type TrialAgent } from "@/lib/store/tree";
import { noSuchSession } from "@/lib/store/tree-cache";
import type { Decision } from "@/lib/store/writer";
import { Problem } from "@/lib/util/problem";
import { applyBulkAction } from "./bulk-actions";
import { createChild, refuseIfHalted, type ActivationRequest } from "./creation";
import type { ExternalAgent } from "./external/agent";
import { checkExternalRequest, createExternalChild, refuseFollowUp } from "./external/creation";
import { ActivationHandles, type ActivationHandle, type ActivationOutcome } from "./handle";
import * as input from "./input";
import type { ChildProvider } from "./providers/provider";
import { applyRecipeToExternal, applyRecipe } from "./recipe-request";
import { Supervisor, type SupervisorDeps } from "./supervisor";
import * as boundary from "./tool-boundary";
import { createTrial, type TrialRequest } from "./trials/creation";
import { adoptTrials, discardTrial, originalOf, type Adoption } from "./trials/endings";

export interface ManagerDeps extends Omit<SupervisorDeps, "writer"> {
  store: Store;
  providers: ReadonlyMap<string, ChildProvider>;
  externalAgents: readonly ExternalAgent[];
  toolbox: Toolbox;
  facts: FactTeller;
  models: Models;
  launcher: Launcher;
  limits: Limits;
}

/**
 * The only way to start, message and stop children. Each command only commits rows; the supervisor
 * then starts or aborts whatever those rows call for. Agents must come from a held tree.
 */
export class ActivationManager {
  private readonly supervisor: Supervisor;
  private readonly handles: ActivationHandles;

  constructor(private readonly deps: ManagerDeps) {
    this.supervisor = new Supervisor({ ...deps, writer: deps.store.writer });
    this.handles = new ActivationHandles(deps.store, deps.trees);
  }

  /** Picks up everything that the last process left unfinished, and passes each tree on. */
  async recover(then: (tree: Tree) => void): Promise<void> {
    const { store, trees } = this.deps;
    const held = new Map<Tree, () => void>();
    for (const rootId of await readUnfinishedRoots(store.database)) {
      await trees.withSession(rootId, ({ tree }) => held.set(tree, trees.hold(tree)));
    }
    await this.supervisor.recover([...held.keys()]);
    for (const [tree, release] of held) {
      then(tree);
      release();
    }
  }

  /** Some agent is taking a step, or waits for a slot. One that waits for a person is not. */
  get isBusy(): boolean {
    return this.supervisor.isBusy;
  }

  close(): Promise<void> {
    return this.supervisor.close();
  }

  startActivation(asked: ActivationRequest): Promise<ActivationHandle> {
    const { trees, store } = this.deps;
    const { parentId, key, signal } = asked;
    return trees.withSession(parentId, async (parent) => {
      const earlier = (): ActivationRow | undefined =>
        key === undefined ? undefined : parent.tree.activationByKey(parentId, key);
      const known = earlier();
      if (known) return this.handles.for(known);
      const isExternal = this.deps.externalAgents.some(({ name }) => name === asked.provider);
      const request = await this.resolveRequest(parent, asked, isExternal);
      const create = isExternal
        ? this.prepareExternal(parent, request)
        : await this.prepareLocal(parent, request);
      const activation = await store.writer.commit((tx) => {
        signal?.throwIfAborted();
        return earlier() ?? create(tx).activation;
      });
      return this.handles.for(activation);
    });
  }

  /** Refuses what `startActivation` would of a local child's options, and starts nothing. */
  async checkRequest(parent: Agent, request: ActivationRequest): Promise<void> {
    await this.prepareLocal(parent, await this.resolveRequest(parent, request, false));
  }

  /** Starts all of them, or none. Returns the trials' ids. */
  startTrials(requests: TrialRequest[]): Promise<string[]> {
    for (const { model } of requests) if (model !== undefined) this.deps.models.check(model);
    return this.deps.store.writer.commit((tx) =>
      requests.map((request) => {
        const { original, key, model } = request;
        const earlier = key && original.tree.activationByKey(original.parent.id, key);
        if (earlier) return earlier.childId;
        this.requireModel(model ?? original.session.model);
        return createTrial(tx, request, this.deps).id;
      }),
    );
  }

  /** Adopts all of them, or none. */
  async adoptTrials(adoptions: Adoption[], person: Actor): Promise<void> {
    for (const { trial } of adoptions) await this.deps.trees.historyOf(originalOf(trial));
    await this.deps.store.writer.commit((tx) => adoptTrials(tx, adoptions, person, this.deps));
  }

  /** Resolves once nothing of the trial is at work. */
  async discardTrial(trial: TrialAgent, person: Actor): Promise<void> {
    await this.deps.store.writer.commit((tx) => discardTrial(tx, trial, person));
    const stopped = [...trial.tree.unsettled].filter((child) => child.isWithin(trial));
    await Promise.all(stopped.map(({ activation }) => this.outcomeOf(activation)));
  }

  /** Resolves once the activation has settled, which is after its cleanup. */
  outcomeOf(activation: ActivationRow): Promise<ActivationOutcome> {
    return this.handles.for(activation).result;
  }

  /** Steers a running agent, continues a finished child, or wakes a chat. */
  sendFromPerson(
    agent: Agent,
    person: Actor,
    sent: input.PersonMessageInput,
    mode: InputMode,
  ): Promise<void> {
    return this.sendOnce(agent, sent.id, (tx) => {
      if (isChild(agent) || (mode !== "quiet" && !sent.isTalk)) {
        this.requireModel(agent.session.model);
        // A turn that ended on the budget's last call has not paused the tree yet.
        pauseIfExhausted(tx, agent.tree, this.deps.limits);
      }
      input.acceptFromPerson(tx, agent, person, sent, mode);
    });
  }

  sendFromAgent(
    to: Agent,
    from: Agent,
    sent: input.MessageInput,
    signal: AbortSignal,
  ): Promise<void> {
    const accept: Decision<void> = (tx) => {
      if (to.parent === from) boundary.checkMayInstruct(from, to, this.deps.toolbox);
      input.acceptFromAgent(tx, to, from, sent);
    };
    return this.sendOnce(to, sent.id, accept, signal);
  }

  /** False if the message is not a person's, or is no longer pending. */
  withdraw(agent: Agent, messageId: string): Promise<boolean> {
    return this.deps.store.writer.commit((tx) => input.withdrawMessage(tx, agent, messageId));
  }

  async resume(agent: Agent): Promise<void> {
    // Only its conversation says whether a chat rests on an empty reply.
    if (!isChild(agent)) await this.deps.trees.historyOf(agent);
    return this.commitWhenOpen(agent, (tx) => input.resumeAgent(tx, agent, this.deps.limits));
  }

  applyBulkAction(
    agent: Agent,
    person: Actor,
    action: BulkAction,
    activationIds?: string[],
  ): Promise<BulkActionOutcome> {
    const { store, limits } = this.deps;
    return store.writer.commit((tx) =>
      applyBulkAction(tx, agent, person, action, activationIds, limits),
    );
  }

  readNow(agent: Agent): Promise<void> {
    return this.deps.store.writer.commit((tx) => input.readNow(tx, agent));
  }

  /** A child always stops as a tree. Resolves once the agent's partial text is stored too. */
  async stop(agent: Agent, person: Actor, scope: "turn" | "tree"): Promise<void> {
    const message = `Stopped by ${person.name}.`;
    await this.deps.store.writer.commit((tx) => {
      if (!isChild(agent)) declineAsksOnStop(tx, agent, person);
      if (!isChild(agent)) stopChat(tx, agent, { reason: "stopped", message });
      if (isChild(agent) || scope === "tree") cancelSubtree(tx, agent, message);
    });
    await this.supervisor.waitUntilStopped(agent);
  }

  /** False if the child had already ended. */
  cancelForParent(child: ChildAgent): Promise<boolean> {
    return this.deps.store.writer.commit((tx) => {
      refuseIfHalted(child.parent);
      if (hasEnded(child)) return false;
      cancelSubtree(tx, child, "Cancelled by its parent agent.", { sparesTrials: true });
      return true;
    });
  }

  private async prepareLocal(
    parent: Agent,
    request: ActivationRequest,
  ): Promise<Decision<ChildAgent>> {
    const { models } = this.deps;
    // On another model, a fork would lose its parent's cached prefix.
    const model = request.model ?? (request.provider === "fork" ? undefined : models.childModel());
    const localRequest = { ...request, model };
    const start = await this.validateRequest(parent, localRequest).prepareContinuable(
      parent,
      request.tools,
    );
    return (tx) => createChild(tx, parent, localRequest, start, this.deps);
  }

  private prepareExternal(parent: Agent, request: ActivationRequest): Decision<ChildAgent> {
    checkExternalRequest(request);
    return (tx) => createExternalChild(tx, parent, request, this.deps.limits);
  }

  /** Applies its recipe, and refuses what its parent may not give. */
  private async resolveRequest(
    parent: Agent,
    request: ActivationRequest,
    isExternal: boolean,
  ): Promise<ActivationRequest> {
    const { launcher, toolbox } = this.deps;
    const hasRecipe =
      request.recipe !== undefined || Object.keys(request.parameters ?? {}).length > 0;
    const launch = hasRecipe
      ? boundary.limitLaunch(parent, request, await launcher.forChild(parent, request))
      : undefined;
    boundary.checkListedTools(parent, request, toolbox, launch);
    if (isExternal && !request.person) boundary.checkMayStartExternal(parent, launch);
    if (launch) return (isExternal ? applyRecipeToExternal : applyRecipe)(request, launch);
    if (!request.task) throw new Problem(400, "task: must not be empty, unless a recipe is named");
    return request;
  }

  private validateRequest(parent: Agent, request: ActivationRequest): ChildProvider {
    const { providers, externalAgents, toolbox, models } = this.deps;
    const provider = providers.get(request.provider ?? "spawn");
    if (!provider) {
      const names = [...providers.keys(), ...externalAgents.map(({ name }) => name)];
      throw unknownNameProblem("provider", request.provider, names);
    }
    const model = request.model ?? parent.session.model ?? models.defaultModel() ?? "";
    const isKnown = (name: string): boolean =>
      toolbox.names().includes(name) || (name === WEB_SEARCH && models.hasWebSearch(model));
    const unknownTool = request.tools?.find((name) => !isKnown(name));
    if (unknownTool !== undefined) throw unknownNameProblem("tool", unknownTool, toolbox.names());
    if (request.model !== undefined) models.check(request.model);
    this.requireModel(request.model ?? parent.session.model);
    if (request.schema) checkResultSchema(request.schema);
    return provider;
  }

  private requireModel(chosen: string | null): void {
    if ((chosen ?? this.deps.models.defaultModel()) === null)
      throw new Problem(409, NO_MODEL_MESSAGE);
  }

  private async sendOnce(
    agent: Agent,
    id: string,
    accept: Decision<void>,
    signal?: AbortSignal,
  ): Promise<void> {
    const isRepeat = (): Promise<boolean> =>
      wasInputAccepted(this.deps.store.database, agent.id, id);
    if (await isRepeat()) return;
    const acceptIfNew: Decision<void> = (tx) => {
      if (!agent.inbox.some((pending) => pending.id === id)) accept(tx);
    };
    try {
      await this.commitWhenOpen(agent, acceptIfNew, signal);
    } catch (error) {
      // If a duplicate was stored in the meantime, the inbox's unique key rejects this one.
      if (!(await isRepeat())) throw error;
    }
  }

  /** Waits out the gap between a child's ending and its settlement, during which it takes no input. */
  private async commitWhenOpen(
    agent: Agent,
    decide: Decision<void>,
    signal?: AbortSignal,
  ): Promise<void> {
    refuseFollowUp(agent);
    const { root } = agent.tree;
    const storedStop = root.session.stop;
    const obstacle = await this.deps.store.writer.commit((tx): { closingId?: string } | null => {
      signal?.throwIfAborted();
      if (agent.tree.deleted) throw noSuchSession();
      if (input.isClosing(agent)) return { closingId: agent.activation.id };
      // Lifted in the batch that stores it, a stop would never be seen by the supervisor.
      if (root.session.stop && root.session.stop !== storedStop) return {};
      decide(tx);
      return null;
    });
    if (!obstacle) return;
    if (obstacle.closingId) await this.handles.waitUntilSettled(agent, obstacle.closingId, signal);
    await this.commitWhenOpen(agent, decide, signal);
  }
}

function unknownNameProblem(kind: string, name: string | undefined, known: string[]): Problem {
  return new Problem(400, `There is no ${kind} named "${name}". Choose from: ${known.join(", ")}.`);
}
