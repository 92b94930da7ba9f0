import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { fileRoute, pathQuery } from "@/app/api/_http/download";
import type { FileListing } from "@/lib/domain/files";

export const GET = fileRoute(
  {
    summary: "List a folder of the workspace",
    params: SESSION_PARAMS,
    query: pathQuery,
    answer: json<FileListing>(),
  },
  ({ skein, principal, params, query }) => skein.files.list(principal, params.id, query.path),
);
