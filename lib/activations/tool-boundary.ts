// An agent cannot have a child do what its own list of tools forbids. A person can, and so can a
// recipe for the sub-recipes that it declares.
import type { Toolbox } from "@/lib/agent/tool-calls/tool";
import type { RecipeLaunch } from "@/lib/recipes/launch";
import { isOptIn } from "@/lib/recipes/tools";
import type { Agent } from "@/lib/store/tree";
import { Problem } from "@/lib/util/problem";
import type { ActivationRequest } from "./creation";

/** What an external agent can do with tools of its own. */
const EXTERNAL_TOOLS = ["read_file", "write_file", "shell"];

/** Holds a recipe, and through `toolLimit` its sub-recipes, to the tools of the agent that names it. */
export function limitLaunch(
  parent: Agent,
  request: ActivationRequest,
  launch: RecipeLaunch,
): RecipeLaunch {
  const limit = launch.isSubRecipe ? parent.session.setup?.toolLimit : parent.session.tools;
  if (request.person || !limit) return launch;
  if (!request.tools) {
    const lacking = launch.tools?.filter((name) => isOptIn(name) && !limit.includes(name));
    refuseIfAny(lacking, "recipe: it needs", " Pass `tools` to run it with fewer.");
  }
  const tools = launch.tools?.filter((name) => limit.includes(name));
  return { ...launch, tools, setup: { ...launch.setup, toolLimit: limit } };
}

/** `launch` must have been through `limitLaunch`. */
export function checkListedTools(
  parent: Agent,
  request: ActivationRequest,
  toolbox: Toolbox,
  launch?: RecipeLaunch,
): void {
  if (request.person) return;
  const listed = request.tools?.filter((name) => !toolbox.isAlwaysOffered(name));
  refuseIfAny(lackedBy(parent, listed, launch), "tools: the list has");
}

/** `launch` must have been through `limitLaunch`. */
export function checkMayStartExternal(parent: Agent, launch?: RecipeLaunch): void {
  refuseIfAny(lackedBy(parent, EXTERNAL_TOOLS, launch), "provider: an external agent has");
}

/** A parent's message is a task, so it cannot go to a child to whom a person gave more tools. */
export function checkMayInstruct(parent: Agent, child: Agent, toolbox: Toolbox): void {
  const { tools, setup } = child.session;
  const subRecipes = parent.session.setup?.subRecipes ?? [];
  if (subRecipes.some(({ version }) => version === setup?.recipe?.version)) return;
  const held = (tools ?? toolbox.names()).filter((name) => !toolbox.isAlwaysOffered(name));
  refuseIfAny(lackedBy(parent, held), "to: that child has", " Only a person can write to it.");
}

function lackedBy({ session }: Agent, names: string[] = [], launch?: RecipeLaunch): string[] {
  const { tools } = session;
  return names.filter((name) => tools && !tools.includes(name) && !launch?.tools?.includes(name));
}

function refuseIfAny(lacking: string[] | undefined, subject: string, advice = ""): void {
  if (!lacking?.length) return;
  const rule = "You cannot give a child a tool that you lack.";
  throw new Problem(403, `${subject} ${lacking.join(", ")}. ${rule}${advice}`);
}
