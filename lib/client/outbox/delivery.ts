import type { ParameterValues, Recipe } from "@/lib/domain/recipes";
import type { NewMessage } from "@/lib/domain/requests";
import { request } from "../api/http";
import { parseRecipeMention } from "../api/recipes";
import type { UnsentMessage } from "./unsent-message";

/**
 * Makes the next request that a message needs, which is always safe to repeat. Resolves to what
 * has been learned about the message, or to null once it is stored.
 */
export async function deliver(message: UnsentMessage): Promise<Partial<UnsentMessage> | null> {
  const { id, sessionId, newChat, text, mode, attachments, callsRecipes } = message;
  if (sessionId === null) {
    const chat = await request("POST /sessions", { body: newChat ?? {}, idempotencyKey: id });
    return { sessionId: chat.id };
  }
  const called =
    callsRecipes &&
    /^\s*@/.test(text) &&
    parseRecipeMention(text, (await request("GET /recipes")).recipes);
  if (!called) await send(sessionId, { id, text, mode }, attachments);
  else if (called.recipe.parameters.length > 0) return { recipe: called.recipe };
  else await startRecipe(sessionId, message, called.recipe, {});
  return null;
}

/** Starts the child that a message asks for with a recipe's `@name`. */
export async function startRecipe(
  sessionId: string,
  { id, text, attachments }: UnsentMessage,
  recipe: Recipe,
  parameters: ParameterValues,
): Promise<void> {
  // A message puts its files in the workspace, where the child finds them.
  if (attachments.length > 0) {
    await send(sessionId, { id: `${id}-files`, text: "", mode: "quiet" }, attachments);
  }
  const task = parseRecipeMention(text, [recipe])?.task || undefined;
  await request("POST /sessions/{id}/children", {
    params: { id: sessionId },
    body: { key: id, recipe: recipe.id, parameters, task },
  });
}

function send(sessionId: string, message: NewMessage, files: { id: string }[]): Promise<unknown> {
  return request("POST /sessions/{id}/messages", {
    params: { id: sessionId },
    body: { ...message, attachments: files.map(({ id }) => id) },
  });
}
