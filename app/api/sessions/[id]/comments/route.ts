import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { newComment } from "@/lib/domain/comment-requests";
import type { Thread } from "@/lib/domain/comments";

export const POST = route(
  {
    summary: "Comment on a message, a tool call or a result",
    params: SESSION_PARAMS,
    body: newComment,
    status: 201,
    resumable: true,
    answer: json<Thread>(),
  },
  ({ skein, principal, params, body, requestId }) =>
    skein.comments.add(principal, params.id, body, requestId),
);
