import { ROWS_RUN_PARAMS, json } from "@/app/api/_http/contract";
import { readRoute } from "@/app/api/_http/handler";
import type { ResultRowPage } from "@/lib/domain/rows";
import { resultRowQuery } from "@/lib/domain/rows-requests";

export const GET = readRoute(
  {
    summary: "List a run's rows, input beside output",
    params: ROWS_RUN_PARAMS,
    query: resultRowQuery,
    answer: json<ResultRowPage>(),
  },
  ({ skein, principal, params, query }) =>
    skein.rowsRuns.rows(principal, params.id, params.callId, query),
);
