import { z } from "zod";
import { MAX_KEY_CHARS } from "./limits";
import { messageText, nonBlankText } from "./requests";
import { MAX_TRIED_AT_ONCE } from "./trials";

const TOO_MANY = `must be at most ${MAX_TRIED_AT_ONCE}`;
const name = nonBlankText(MAX_KEY_CHARS);

function oneToMany<Item extends z.ZodType>(item: Item): z.ZodArray<Item> {
  return z.array(item).min(1, "must not be empty").max(MAX_TRIED_AT_ONCE, TOO_MANY);
}

export const newTrials = z.strictObject({
  children: oneToMany(
    z.strictObject({
      id: name,
      task: messageText.optional().describe("In place of the child's own task."),
    }),
  ),
  template: messageText
    .optional()
    .describe("For the children of rows that have no `task` here. It is filled in for each row."),
  model: name.optional().describe("In place of each child's own model."),
});
export type NewTrials = z.infer<typeof newTrials>;

export const comparisonQuery = z.object({
  children: nonBlankText(MAX_TRIED_AT_ONCE * MAX_KEY_CHARS)
    .refine((ids) => ids.split(",").length <= MAX_TRIED_AT_ONCE, TOO_MANY)
    .describe("The ids of children, separated by commas."),
});

export const adoptionRequest = z.strictObject({ trialIds: oneToMany(name) });
