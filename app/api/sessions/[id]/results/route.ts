import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { readRoute } from "@/app/api/_http/handler";
import type { ChildResult } from "@/lib/domain/receipts";

export const GET = readRoute(
  {
    summary: "List the descendants' latest results",
    params: SESSION_PARAMS,
    answer: json<{ results: ChildResult[] }>(),
  },
  ({ skein, principal, params }) => skein.outcomes.results(principal, params.id),
);
