import { ROWS_RUN_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { RowsEstimate } from "@/lib/domain/rows";
import { rowsConfirmation } from "@/lib/domain/rows-requests";

export const POST = route(
  {
    summary: "Run the rest of the rows, and raise the budget by their estimate",
    params: ROWS_RUN_PARAMS,
    body: rowsConfirmation,
    answer: json<{ estimate: RowsEstimate | null }>(),
  },
  ({ skein, principal, params, body }) =>
    skein.rowsRuns.confirm(principal, params.id, params.callId, body.limit),
);
