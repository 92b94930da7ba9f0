import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { readRoute, route } from "@/app/api/_http/handler";
import { newChild } from "@/lib/domain/requests";
import type { Child } from "@/lib/domain/session";

export const GET = readRoute(
  {
    summary: "List a session's children",
    params: SESSION_PARAMS,
    answer: json<{ children: Child[] }>(),
  },
  ({ skein, principal, params }) => skein.sessions.children(principal, params.id),
);

export const POST = route(
  {
    summary: "Start a child",
    params: SESSION_PARAMS,
    body: newChild,
    status: 201,
    resumable: true,
    answer: json<Child>(),
  },
  ({ skein, principal, params, body, requestId }) =>
    skein.sessions.startChild(principal, params.id, { key: requestId, ...body }),
);
