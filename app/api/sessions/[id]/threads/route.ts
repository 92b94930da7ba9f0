import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { readRoute } from "@/app/api/_http/handler";
import type { Thread } from "@/lib/domain/comments";

export const GET = readRoute(
  {
    summary: "List the threads of comments in a session and its descendants",
    params: SESSION_PARAMS,
    answer: json<{ threads: Thread[] }>(),
  },
  ({ skein, principal, params }) => skein.comments.threads(principal, params.id),
);
