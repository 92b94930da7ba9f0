import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { stopRequest } from "@/lib/domain/requests";

export const POST = route(
  {
    summary: "Stop a turn, or a whole tree",
    params: SESSION_PARAMS,
    body: stopRequest,
    answer: "session",
  },
  ({ skein, principal, params, body }) => skein.sessions.stop(principal, params.id, body.scope),
);
