import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { ChangedFiles } from "@/lib/domain/trials";

export const GET = route(
  {
    summary: "List the files that a trial has changed",
    params: { ...SESSION_PARAMS, trialId: "The id of a trial." },
    answer: json<ChangedFiles>(),
  },
  ({ skein, principal, params }) => skein.trials.changes(principal, params.id, params.trialId),
);
