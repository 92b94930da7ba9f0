import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";

export const POST = route(
  { summary: "Lift a pause, or retry a child", params: SESSION_PARAMS, answer: "session" },
  ({ skein, principal, params }) => skein.sessions.resume(principal, params.id),
);
