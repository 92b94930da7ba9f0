import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";

export const DELETE = route(
  {
    summary: "Withdraw a pending message",
    params: { ...SESSION_PARAMS, messageId: "The message's id." },
  },
  ({ skein, principal, params }) => skein.sessions.withdraw(principal, params.id, params.messageId),
);
