import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { fileRoute, fromOne, versionQuery } from "@/app/api/_http/download";
import { ROWS_PER_PAGE, type SheetPage } from "@/lib/domain/previews";

export const GET = fileRoute(
  {
    summary: "Read rows of a workbook or a CSV, as a spreadsheet shows them",
    params: SESSION_PARAMS,
    query: versionQuery.extend({
      sheet: fromOne.describe("Its place among the sheets, from 1."),
      page: fromOne.describe(`Each has ${ROWS_PER_PAGE} rows.`),
    }),
    answer: json<SheetPage>(),
  },
  ({ skein, principal: reader, params: { id }, query: file, request: { signal } }) =>
    skein.previews.rows({ reader, id, file, signal }, file.sheet, file.page),
);
