import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";

export const DELETE = route(
  { summary: "Discard a trial", params: { ...SESSION_PARAMS, trialId: "The id of a trial." } },
  ({ skein, principal, params }) => skein.trials.discard(principal, params.id, params.trialId),
);
