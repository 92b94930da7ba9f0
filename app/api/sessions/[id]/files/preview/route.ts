import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { fileRoute, versionQuery } from "@/app/api/_http/download";
import type { FilePreview } from "@/lib/domain/previews";

export const GET = fileRoute(
  {
    summary: "Preview a file of the workspace",
    params: SESSION_PARAMS,
    query: versionQuery,
    answer: json<FilePreview>(),
  },
  ({ skein, principal: reader, params: { id }, query: file, request: { signal } }) =>
    skein.previews.describe({ reader, id, file, signal }),
);
