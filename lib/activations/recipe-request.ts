import type { RecipeLaunch } from "@/lib/recipes/launch";
import { Problem } from "@/lib/util/problem";
import type { ActivationRequest } from "./creation";

const NO_TASK = "Carry out your instructions.";

/** What the caller says outright beats the recipe, and its task follows the recipe's prompt. */
export function applyRecipe(request: ActivationRequest, launch: RecipeLaunch): ActivationRequest {
  return {
    ...request,
    task: [launch.prompt, request.task].filter(Boolean).join("\n\n") || NO_TASK,
    label: request.label ?? launch.title,
    model: request.model ?? launch.model,
    tools: request.tools ?? launch.tools,
    schema: request.schema ?? launch.schema,
    launch,
  };
}

/** An external agent has its own model and tools, and no system prompt of ours to add to. */
export function applyRecipeToExternal(
  request: ActivationRequest,
  launch: RecipeLaunch,
): ActivationRequest {
  const { instructions, retry, subRecipes = [], lane } = launch.setup;
  const field = retry
    ? "retry checks"
    : subRecipes.length > 0
      ? "sub_recipes"
      : lane && "sequential_when_repeated";
  if (field) throw new Problem(400, `recipe: an external agent cannot run one with ${field}`);
  const { task, label, schema } = applyRecipe(request, launch);
  return { ...request, label, schema, task: `${instructions}\n\n${task}`.trimStart() };
}
