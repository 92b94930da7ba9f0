import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { download, fileRoute, fromOne, versionQuery } from "@/app/api/_http/download";
import { baseName, rasterTypeOf } from "@/lib/domain/files";

export const GET = fileRoute(
  {
    summary: "Draw a page of a PDF, or an image that browsers cannot show",
    params: SESSION_PARAMS,
    query: versionQuery.extend({ page: fromOne.describe("From 1.") }),
    serves: ["image/*"],
  },
  async ({ skein, principal: reader, params: { id }, query: file, request: { signal } }) => {
    const { bytes } = await skein.previews.picture({ reader, id, file, signal }, file.page);
    const type = rasterTypeOf(bytes);
    const name = `${baseName(file.path)} page ${file.page}.${type?.replace("image/", "")}`;
    return download(new Uint8Array(bytes), name, type);
  },
);
