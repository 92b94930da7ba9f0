import { download, fileRoute } from "@/app/api/_http/download";
import { nameOf, rasterTypeOf } from "@/lib/domain/files";

export const GET = fileRoute(async ({ skein, principal, params, query }) => {
  const bytes = await skein.files.read(principal, params.id, query.path, query.bytes);
  return download(bytes, nameOf(query.path), rasterTypeOf(bytes));
});
