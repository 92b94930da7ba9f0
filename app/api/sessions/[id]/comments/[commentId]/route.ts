import { COMMENT_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { commentText } from "@/lib/domain/comment-requests";
import type { Thread } from "@/lib/domain/comments";

export const PATCH = route(
  { summary: "Edit a comment", params: COMMENT_PARAMS, body: commentText, answer: json<Thread>() },
  ({ skein, principal, params, body }) =>
    skein.comments.edit(principal, params.id, params.commentId, body.text),
);

export const DELETE = route(
  { summary: "Delete a comment", params: COMMENT_PARAMS },
  ({ skein, principal, params }) => skein.comments.remove(principal, params.id, params.commentId),
);
