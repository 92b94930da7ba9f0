import { z } from "zod";
import { nestsDeeperThan, type Json } from "@/lib/util/json";
import { pluralize } from "@/lib/util/text";
import { MAX_JSON_DEPTH, MAX_KEY_CHARS, MAX_MESSAGE_CHARS, MAX_TITLE_CHARS } from "./limits";
import { nonBlankText } from "./requests";
import { MAX_SCRIPT_CHARS } from "./workflows";

const args = z
  .unknown()
  .refine((value): value is Json => !nestsDeeperThan(value, MAX_JSON_DEPTH), {
    error: `must nest at most ${MAX_JSON_DEPTH} levels deep`,
    abort: true,
  })
  .refine(
    (value) => JSON.stringify(value).length <= MAX_MESSAGE_CHARS,
    `must be at most ${pluralize(MAX_MESSAGE_CHARS, "character")} as JSON`,
  )
  .meta({ type: "object" })
  .optional();

/** The descriptions are what a model reads in the `workflow` tool. */
export const workflowCall = z.strictObject({
  script: nonBlankText(MAX_SCRIPT_CHARS).describe("The body of an async JavaScript function."),
  args: args.describe("The script's `args`. Put its inputs here, so that it can be run again."),
});
export type WorkflowCall = z.infer<typeof workflowCall>;

export const newSavedWorkflow = workflowCall.extend({ name: nonBlankText(MAX_TITLE_CHARS) });
export type NewSavedWorkflow = z.infer<typeof newSavedWorkflow>;

export const newWorkflowRun = z.strictObject({
  args,
  /** Without one, it runs in a new chat. */
  sessionId: nonBlankText(MAX_KEY_CHARS).optional(),
});
export type NewWorkflowRun = z.infer<typeof newWorkflowRun>;
