import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { comparisonQuery, newTrials } from "@/lib/domain/trial-requests";
import type { Comparison } from "@/lib/domain/trials";

export const GET = route(
  {
    summary: "Compare children with their trials",
    params: SESSION_PARAMS,
    query: comparisonQuery,
    answer: json<{ comparisons: Comparison[] }>(),
  },
  ({ skein, principal, params, query }) =>
    skein.trials.compare(principal, params.id, query.children.split(",")),
);

export const POST = route(
  {
    summary: "Try children again, with another task or model",
    params: SESSION_PARAMS,
    body: newTrials,
    status: 201,
    resumable: true,
    answer: json<{ trialIds: string[] }>(),
  },
  ({ skein, principal, params, body, requestId }) =>
    skein.trials.start(principal, params.id, body, requestId),
);
