import { CHAT_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { newRowsRun } from "@/lib/domain/rows-requests";

export const POST = route(
  {
    summary: "Start a run over the rows of a sheet",
    params: CHAT_PARAMS,
    body: newRowsRun,
    status: 202,
    resumable: true,
    answer: json<{ callId: string }>(),
  },
  ({ skein, principal, params, body, requestId }) =>
    skein.rowsRuns.start(principal, params.id, body, requestId),
);
