import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { stopRequest } from "@/lib/domain/requests";
import type { Session } from "@/lib/domain/session";

export const POST = route(
  {
    summary: "Stop a turn, or a whole tree",
    params: SESSION_PARAMS,
    body: stopRequest,
    answer: json<Session>(),
  },
  ({ skein, principal, params, body }) => skein.sessions.stop(principal, params.id, body.scope),
);
