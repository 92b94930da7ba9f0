import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { newAnswer } from "@/lib/domain/requests";

export const POST = route(
  {
    summary: "Answer an approval or a question",
    params: { ...SESSION_PARAMS, askId: "The id of one of its `asks`." },
    body: newAnswer,
  },
  ({ skein, principal, params, body }) =>
    skein.approvals.answer(principal, params.id, params.askId, body),
);
