import { ROWS_RUN_PARAMS, json } from "@/app/api/_http/contract";
import { readRoute } from "@/app/api/_http/handler";
import type { RowsRunDetails } from "@/lib/domain/rows";

export const GET = readRoute(
  {
    summary: "Read a run over rows, with the estimate for the rest",
    params: ROWS_RUN_PARAMS,
    answer: json<RowsRunDetails>(),
  },
  ({ skein, principal, params }) => skein.rowsRuns.details(principal, params.id, params.callId),
);
