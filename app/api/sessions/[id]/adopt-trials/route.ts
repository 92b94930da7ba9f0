import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { adoptionRequest } from "@/lib/domain/trial-requests";

export const POST = route(
  { summary: "Adopt trials, as one Retry", params: SESSION_PARAMS, body: adoptionRequest },
  ({ skein, principal, params, body }) => skein.trials.adopt(principal, params.id, body.trialIds),
);
