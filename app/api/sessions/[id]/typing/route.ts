import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";

export const POST = route(
  { summary: "Say that you are typing", params: SESSION_PARAMS },
  ({ skein, principal, params }) => skein.sessions.noteTyping(principal, params.id),
);
