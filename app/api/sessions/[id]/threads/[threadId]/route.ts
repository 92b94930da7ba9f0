import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { threadChanges } from "@/lib/domain/comment-requests";
import type { Thread } from "@/lib/domain/comments";

export const PATCH = route(
  {
    summary: "Resolve or reopen a thread",
    params: { ...SESSION_PARAMS, threadId: "The thread's id." },
    body: threadChanges,
    answer: json<Thread>(),
  },
  ({ skein, principal, params, body }) =>
    skein.comments.resolve(principal, params.id, params.threadId, body.resolved),
);
