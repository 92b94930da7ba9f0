import { refuseIfOnSpareCalls } from "@/lib/agent/budget";
import { authorTagsFor } from "@/lib/agent/context/author-tags";
import type { FactTeller } from "@/lib/agent/context/facts";
import { reopenRowsRun } from "@/lib/agent/rows-runs";
import { beginTurn, wakeChat } from "@/lib/agent/turns";
import type { ActivationRow, ChildEntry, SessionRow } from "@/lib/db/schema/trees";
import { MAX_TITLE_CHARS, type Limits } from "@/lib/domain/limits";
import type { Actor } from "@/lib/domain/principal";
import { escapeReservedTags } from "@/lib/domain/quoting";
import type { NewChild } from "@/lib/domain/requests";
import type { WakeMode } from "@/lib/domain/session";
import type { StoredPart } from "@/lib/domain/stored-parts";
import type { RecipeLaunch } from "@/lib/recipes/launch";
import { storeVersions } from "@/lib/recipes/versions";
import { needsReplay } from "@/lib/store/climbs";
import { hasEnded, isForeground, isHalted } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, isTrial, type Agent, type ChildAgent } from "@/lib/store/tree";
import { rowsRunOf, startingWorkflowOf } from "@/lib/store/workflows";
import { required } from "@/lib/util/assert";
import { Problem } from "@/lib/util/problem";
import { asTitle, pluralize } from "@/lib/util/text";
import { groupOfTurn } from "./groups";
import type { ChildStart } from "./providers/provider";

const DERIVED_LABEL_CHARS = 60;
const IN_REPLAY =
  "The workflow that gives you this task has run before, and people may have edited its files since. Read a file that exists before you write to it, and keep their changes.";

export interface ActivationRequest extends NewChild {
  parentId: string;
  /**
   * The person who asks. Without one, the parent agent asks, and is refused if it has been stopped.
   */
  person?: Actor;
  /** The parent's tool call that asks. */
  callId?: string;
  wake?: WakeMode;
  /** A person has allowed that call, so an external agent need not ask again before it starts. */
  isApproved?: boolean;
  /** What the manager has made of `recipe`. */
  launch?: RecipeLaunch;
  /** Cancels creation only. Once the handle exists it does nothing. */
  signal?: AbortSignal;
}

type ActivationOptions = Pick<ActivationRow, "key" | "delivery" | "ownedBy" | "quiet" | "schema"> &
  Partial<Pick<ActivationRow, "external" | "group" | "openedBy" | "retryId">>;

interface AdmittedChild {
  settings: Pick<
    SessionRow,
    "id" | "rootId" | "parentId" | "ownerId" | "visibility" | "delegation"
  >;
  entry: ChildEntry;
}

/** Commits a child's session, its catalog entry, its activation and its task together. */
export function createChild(
  tx: Transaction,
  parent: Agent,
  request: ActivationRequest,
  start: ChildStart,
  { limits, facts }: { limits: Limits; facts: Pick<FactTeller, "tell"> },
): ChildAgent {
  const { settings, entry } = admitChild(tx, parent, request, limits);
  const { delivery, execution = parent.session.delegation } = request;
  const agent = tx.createChild(
    parent,
    {
      ...settings,
      title: entry.label,
      persona: start.persona,
      setup: request.launch?.setup ?? start.setup,
      inheritedSeq: start.inheritedSeq,
      model: request.model ?? parent.session.model,
      effort: request.effort ?? parent.session.effort,
      tools: request.tools ?? parent.session.tools,
      execution: delivery === "caller" ? "background" : execution,
      ...start.settings,
    },
    entry,
  );
  if (request.launch) storeVersions(tx, parent.tree, request.launch.versions);
  const child = openActivation(tx, agent, {
    ...firstActivationOptions(parent, request),
    schema: request.schema ?? start.schema,
  });
  if (request.person) tx.updateSession(child, { asker: request.person });
  // Facts go before the task, in the prefix that siblings share. A fork has its parent's.
  if (start.inheritedSeq === 0) facts.tell(tx, child, {});
  else tx.updateSession(child, { sentTools: parent.session.sentTools });
  tx.append(child, {
    role: "user",
    author: request.person ?? parent.actor,
    parts: taskParts(child, request, start),
    notes: { task: true },
  });
  // A chat may begin with a child, as when its first message calls a recipe.
  if (request.person && parent.session.title === null)
    tx.updateSession(parent, { title: entry.label });
  return child;
}

/**
 * Checks that the parent may have another child, and builds its session settings and catalog entry.
 */
export function admitChild(
  tx: Transaction,
  parent: Agent,
  request: ActivationRequest,
  limits: Limits,
): AdmittedChild {
  // A run over rows goes on in a chat that is stopped, until it is stopped itself.
  const run = rowsRunOf(parent, request.callId);
  if (run?.rowsState.stop) throw new Problem(409, run.rowsState.stop.reason);
  if (!request.person && !run) refuseIfHalted(parent);
  // A workflow that was under way goes on making its children, which are paused.
  if (!request.person && request.delivery !== "caller") refuseIfOnSpareCalls(parent);
  checkTreeLimits(parent, limits, 1);
  const { rootId, ownerId, visibility, delegation, lastSeq } = parent.session;
  const id = tx.newId();
  const label = request.label
    ? asTitle(request.label, MAX_TITLE_CHARS)
    : asTitle(request.task, DERIVED_LABEL_CHARS);
  const lineage = { rootId, parentId: parent.id };
  return {
    settings: { id, ...lineage, ownerId, visibility, delegation },
    entry: {
      childId: id,
      ...lineage,
      position: parent.tree.agents.size,
      label,
      provider: request.provider ?? "spawn",
      mode: "local",
      callId: request.callId ?? null,
      afterSeq: lastSeq,
    },
  };
}

export function firstActivationOptions(
  parent: Agent,
  request: ActivationRequest,
): Omit<ActivationOptions, "schema"> {
  const { delivery = "parent", callId, wake } = request;
  return {
    key: request.key ?? null,
    delivery,
    group: callId && delivery === "parent" ? groupOfTurn(parent, wake) : null,
    ownedBy: isChild(parent) && hasEnded(parent) ? "root" : "parent",
    quiet: false,
  };
}

/** Begins a period of work for a child that has none, and queues it. */
export function openActivation(
  tx: Transaction,
  agent: Agent,
  options: ActivationOptions,
): ChildAgent {
  refuseIfTrialIsOver(agent);
  const child = tx.openActivation(agent, {
    external: null,
    group: null,
    openedBy: null,
    retryId: null,
    ...options,
    ...(isTrial(agent) && trialTerms(agent.firstActivation ?? options)),
    id: tx.newId(),
    childId: agent.id,
    parentId: required(agent.parent, "only a child has activations").id,
    rootId: agent.session.rootId,
    number: (agent.activation?.number ?? 0) + 1,
    createdAt: tx.now,
    queuedAt: tx.now,
    startedAt: null,
    workedMs: 0,
    workingSince: null,
    attempts: [],
    rejectedResults: 0,
    reminders: 0,
    textSeq: null,
    resultSeq: null,
    resultCallId: null,
    resultFiles: null,
    stopReason: null,
    error: null,
    cleanupError: null,
    settledAt: null,
  });
  if (child.session.steps > 0) tx.updateSession(child, { steps: 0 });
  beginTurn(tx, child);
  if (isForeground(child)) wakeChat(tx, child.parent);
  // A chat need not wake for a retried row. A child that ran rows is reopened by the climb.
  const run = isChild(child.parent) ? undefined : rowsRunOf(child.parent, child.entry.callId);
  if (run && needsReplay(child.activation)) reopenRowsRun(tx, child.parent, run);
  return child;
}

/**
 * Whoever opens it, a trial's run tells its parent nothing, and its parent does not wait for it.
 * It keeps its schema, so that whatever it answers can be adopted.
 */
function trialTerms({ schema }: Pick<ActivationRow, "schema">): Omit<ActivationOptions, "key"> {
  return { delivery: "caller", ownedBy: "root", quiet: false, group: null, retryId: null, schema };
}

function refuseIfTrialIsOver({ trial }: Agent): void {
  const state = trial?.session.trial.state ?? "open";
  if (state !== "open") throw new Problem(409, `This trial has been ${state}, so it cannot go on.`);
}

/** A tool can still be running when its agent is stopped, and must not start anything after that. */
export function refuseIfHalted(agent: Agent): void {
  if (isHalted(agent)) throw new Problem(409, "This agent has been stopped, so nothing was done.");
}

/** Refuses so many more children, if they would be too deep or too many. */
export function checkTreeLimits(
  parent: Agent,
  { maxDepth, maxChildren }: Limits,
  count: number,
): void {
  if (parent.depth >= maxDepth) {
    const limit = `the depth limit of ${pluralize(maxDepth, "level")} of children`;
    throw new Problem(409, `This agent is at ${limit}, and must do the work itself.`);
  }
  const room = maxChildren - (parent.tree.agents.size - 1);
  if (count <= Math.max(0, room)) return;
  const limit = `its limit of ${pluralize(maxChildren, "child", "children")}`;
  if (count === 1)
    throw new Problem(409, `This chat has reached ${limit}. A finished one can be continued.`);
  throw new Problem(
    409,
    `${pluralize(count, "row")} would take this chat past ${limit}, which leaves room for ${Math.max(0, room)}. Run fewer, or use a new chat.`,
  );
}

function taskParts(child: ChildAgent, request: ActivationRequest, start: ChildStart): StoredPart[] {
  const parts = request.person ? authorTagsFor(child.tree.root.session, request.person, false) : [];
  if (start.preface) parts.push({ type: "context", text: start.preface });
  parts.push({
    type: "text",
    text: request.person ? request.task : escapeReservedTags(request.task),
  });
  const workflow = startingWorkflowOf(child);
  if (workflow?.replays && !workflow.rowsJob) parts.push({ type: "context", text: IN_REPLAY });
  if (child.activation.delivery === "parent") {
    const canSend = child.session.tools?.includes("send_message") ?? true;
    const sooner =
      ' To tell it something sooner, have `more_tools` call `send_message` with `to: "parent"` and `text`.';
    const text = `Your parent agent gets your result when you call \`final_output\`.${canSend ? sooner : ""}`;
    parts.push({ type: "context", text });
  }
  return parts;
}
