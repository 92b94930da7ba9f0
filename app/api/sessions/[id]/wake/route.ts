import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { Session } from "@/lib/domain/session";

export const POST = route(
  {
    summary: "Have an agent read its deferred notices now",
    params: SESSION_PARAMS,
    answer: json<Session>(),
  },
  ({ skein, principal, params }) => skein.sessions.wake(principal, params.id),
);
