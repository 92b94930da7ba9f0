import { checkResultSchema } from "@/lib/agent/result/schema";
import type { Limits } from "@/lib/domain/limits";
import type { NewChild } from "@/lib/domain/requests";
import type { Transaction } from "@/lib/store/transaction";
import { isExternal, type Agent, type ChildAgent } from "@/lib/store/tree";
import { Problem } from "@/lib/util/problem";
import {
  admitChild,
  firstActivationOptions,
  openActivation,
  type ActivationRequest,
} from "../creation";

const UNSUPPORTED = ["tools", "model", "effort"];

/** Throws a Problem that names what an external agent cannot be given. */
export function checkExternalRequest(request: NewChild): void {
  const refuse = (option: string, why: string): never => {
    throw new Problem(400, `${option}: "${request.provider}" is an external agent, which ${why}.`);
  };
  for (const [option, value] of Object.entries(request)) {
    if (value === undefined || !UNSUPPORTED.includes(option)) continue;
    refuse(option, "brings its own model and tools. Leave this out");
  }
  if (request.execution === "foreground") refuse("execution", "cannot pause with its parent");
  if (request.schema) checkResultSchema(request.schema);
}

/**
 * It has no conversation: its task waits in its activation, and its row among the sessions holds
 * only its place in the queue, its asks and its usage.
 */
export function createExternalChild(
  tx: Transaction,
  parent: Agent,
  request: ActivationRequest,
  limits: Limits,
): ChildAgent {
  const { settings, entry: local } = admitChild(tx, parent, request, limits);
  if (parent.tree.root.session.approvals === "read-only") {
    throw new Problem(409, "This chat is read-only, and an external agent could change things.");
  }
  const isListed = request.delivery !== "caller";
  const entry = {
    ...local,
    mode: "external" as const,
    ...(!isListed && { unlisted: true as const }),
  };
  const agent = tx.createChild(
    parent,
    {
      ...settings,
      title: null,
      persona: "child",
      inheritedSeq: 0,
      model: null,
      tools: [],
      execution: "background",
    },
    entry,
  );
  return openActivation(tx, agent, {
    ...firstActivationOptions(parent, request),
    schema: request.schema ?? null,
    external: {
      task: request.task,
      isApproved: request.person !== undefined || request.isApproved === true,
      report: null,
      ...(!isListed && { entry }),
    },
  });
}

export function refuseFollowUp(agent: Agent): void {
  if (!isExternal(agent)) return;
  const why = "runs once and has no session, so it cannot be written to or retried";
  throw new Problem(404, `An external agent ${why}. Start another with the whole task.`);
}
