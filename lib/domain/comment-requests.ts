import { z } from "zod";
import { MAX_COMMENT_CHARS } from "./comments";
import { MAX_KEY_CHARS } from "./limits";
import { nonBlankText } from "./requests";

export const commentText = z.strictObject({ text: nonBlankText(MAX_COMMENT_CHARS) });

export const newComment = commentText.extend({
  seq: z.int().min(0).describe("The message's `seq`, or 0 for an external child's result."),
  callId: nonBlankText(MAX_KEY_CHARS)
    .optional()
    .describe("One of that message's tool calls. A result is its `final_output` call."),
});
export type NewComment = z.infer<typeof newComment>;

export const threadChanges = z.strictObject({ resolved: z.boolean() });
