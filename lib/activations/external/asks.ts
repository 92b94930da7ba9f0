import { standingAnswerTo } from "@/lib/agent/asks";
import type { ToolRequirements } from "@/lib/agent/tool-calls/tool";
import type { AskRequest } from "@/lib/domain/asks";
import type { Tree } from "@/lib/store/tree";
import type { ExternalAgent, PermissionRequest } from "./agent";

export function startRequirements(
  { name, identity, trusted }: ExternalAgent,
  task: string,
): ToolRequirements {
  if (trusted) return { changesThings: true };
  const ask: AskRequest = {
    kind: "approval",
    title: `Start the external agent ${name}`,
    detail: task,
    scopes: { chat: { key: `external:${name}:${identity}`, label: `starting ${name}` } },
  };
  return { changesThings: true, ask };
}

export function permissionAsk(
  { name, identity }: ExternalAgent,
  { tool, title, detail }: PermissionRequest,
): AskRequest {
  const chat = { key: `external:${name}:${identity}:${tool}`, label: `${tool} by ${name}` };
  return { kind: "approval", title, detail, scopes: { chat } };
}

/** What the chat's mode or a standing answer says. Undefined if a person must be asked. */
export function decideWithoutAsking(tree: Tree, ask: AskRequest): boolean | undefined {
  const { approvals } = tree.root.session;
  return approvals === "ask" ? standingAnswerTo(tree, ask)?.allow : approvals === "automatic";
}
