import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { fileRoute, pathQuery } from "@/app/api/_http/download";

export const GET = fileRoute(
  {
    summary: "List a folder of the workspace",
    params: SESSION_PARAMS,
    query: pathQuery,
    answer: "fileListing",
  },
  ({ skein, principal, params, query }) => skein.files.list(principal, params.id, query.path),
);
