import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { SheetDescription } from "@/lib/domain/rows";
import { sheetQuery } from "@/lib/domain/rows-requests";

export const GET = route(
  {
    summary: "Describe a file's sheets, as a run over rows would read them",
    params: SESSION_PARAMS,
    query: sheetQuery,
    answer: json<{ sheets: SheetDescription[] }>(),
  },
  ({ skein, principal, params, query }) => skein.rowsRuns.sheets(principal, params.id, query.path),
);
