import { z } from "zod";
import { nonBlankText } from "@/lib/domain/requests";
import { required } from "@/lib/util/assert";
import { asTitle } from "@/lib/util/text";
import { defineTool } from "./define-tool";

export const askUserTool = defineTool({
  name: "ask_user",
  description:
    "Ask the people in the chat a question, and wait for the answer. Use it only when you cannot go on without a decision or a fact that only they have, and a wrong guess would waste real work. They may not have seen your work, so the question must stand on its own.",
  args: z.strictObject({
    question: nonBlankText(4_000),
    options: z
      .array(nonBlankText(200))
      .max(10)
      .optional()
      .describe("Likely answers, shown as buttons. They can still write another."),
  }),
  omitted: "for-children",
  repeatable: true,
  workspace: "none",
  needs: ({ question, options }) => ({
    changesThings: false,
    ask: {
      kind: "question",
      title: question,
      options,
      scopes: {
        chat: { key: `question:${question}`, label: `the question “${asTitle(question, 60)}”` },
      },
    },
  }),
  run: (_, { answer }) => {
    const { by, text } = required(answer, "a question's call runs once it is answered");
    return `${by.name} answered: ${text}`;
  },
});
