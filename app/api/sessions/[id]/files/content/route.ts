import { OCTET_STREAM, SESSION_PARAMS } from "@/app/api/_http/contract";
import { contentQuery, download, fileRoute } from "@/app/api/_http/download";
import { baseName, rasterTypeOf } from "@/lib/domain/files";

export const GET = fileRoute(
  {
    summary: "Download a file of the workspace",
    params: SESSION_PARAMS,
    query: contentQuery,
    serves: [OCTET_STREAM, "image/*"],
  },
  async ({ skein, principal, params, query }) => {
    const bytes = await skein.files.read(principal, params.id, query.path, query.bytes);
    return download(bytes, baseName(query.path), rasterTypeOf(bytes));
  },
);
