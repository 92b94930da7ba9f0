import { useQueryClient } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useState } from "react";
import { request } from "@/lib/client/api/http";
import { parseRecipeMention, RECIPES_QUERY } from "@/lib/client/api/recipes";
import { sendMessage } from "@/lib/client/api/session-actions";
import type { ParameterValues } from "@/lib/domain/recipes";
import type { NewMessage } from "@/lib/domain/requests";
import { StartForm } from "./index";

interface RecipeCalls {
  /** Starts a child if the message opens with a recipe's `@name`. False if it does not. */
  start(message: NewMessage): Promise<boolean>;
  form: ReactNode;
}

export function useRecipeCalls(sessionId: string): RecipeCalls {
  const client = useQueryClient();
  const [form, setForm] = useState<ComponentProps<typeof StartForm> | null>(null);

  async function start({ id, text, attachments = [] }: NewMessage): Promise<boolean> {
    const called =
      /^\s*@/.test(text) &&
      parseRecipeMention(text, (await client.fetchQuery(RECIPES_QUERY)).recipes);
    if (!called) return false;
    const { recipe, task } = called;
    const startChild = async (parameters: ParameterValues): Promise<void> => {
      // A message puts its files in the workspace, where the child finds them.
      if (attachments.length > 0)
        await sendMessage(sessionId, { id, text: "", attachments, mode: "quiet" });
      const child = { key: id, recipe: recipe.id, parameters, task: task || undefined };
      await request("POST /sessions/{id}/children", { params: { id: sessionId }, body: child });
    };
    if (recipe.parameters.length === 0) return startChild({}).then(() => true);
    // Rejecting gives the composer its text back.
    await new Promise<void>((resolve, reject) => {
      setForm({
        recipe,
        verb: "Start child",
        anchor: document.activeElement as HTMLElement,
        onStart: (values) => startChild(values).then(resolve),
        onClose: () => reject(new Error("The recipe's form was closed.")),
      });
    }).finally(() => setForm(null));
    return true;
  }

  return { start, form: form && <StartForm {...form} /> };
}
