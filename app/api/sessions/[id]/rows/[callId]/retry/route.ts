import { ROWS_RUN_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { RowRetryOutcome } from "@/lib/domain/rows";
import { rowRetryRequest } from "@/lib/domain/rows-requests";

export const POST = route(
  {
    summary: "Retry failed or chosen rows",
    params: ROWS_RUN_PARAMS,
    body: rowRetryRequest,
    status: 202,
    answer: json<RowRetryOutcome>(),
  },
  ({ skein, principal, params, body }) =>
    skein.rowsRuns.retry(principal, params.id, params.callId, body.rows),
);
