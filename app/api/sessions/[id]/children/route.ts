import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { readRoute, route } from "@/app/api/_http/handler";
import { newChild } from "@/lib/domain/requests";

export const GET = readRoute(
  { summary: "List a session's children", params: SESSION_PARAMS, answer: "children" },
  ({ skein, principal, params }) => skein.sessions.children(principal, params.id),
);

export const POST = route(
  {
    summary: "Start a child",
    params: SESSION_PARAMS,
    body: newChild,
    status: 201,
    answer: "child",
  },
  ({ skein, principal, params, body }) => skein.sessions.startChild(principal, params.id, body),
);
