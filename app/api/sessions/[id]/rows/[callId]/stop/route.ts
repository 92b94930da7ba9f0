import { ROWS_RUN_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";

export const POST = route(
  { summary: "Stop a run over rows, which writes what was done", params: ROWS_RUN_PARAMS },
  ({ skein, principal, params }) => skein.rowsRuns.stop(principal, params.id, params.callId),
);
