import { BYTES, SESSION } from "@/app/api/_http/contract";
import { contentQuery, download, fileRoute } from "@/app/api/_http/download";
import { nameOf, rasterTypeOf } from "@/lib/domain/files";

export const GET = fileRoute(
  {
    summary: "Download a file of the workspace",
    params: SESSION,
    query: contentQuery,
    serves: [BYTES, "image/*"],
  },
  async ({ skein, principal, params, query }) => {
    const bytes = await skein.files.read(principal, params.id, query.path, query.bytes);
    return download(bytes, nameOf(query.path), rasterTypeOf(bytes));
  },
);
