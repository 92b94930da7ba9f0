import { OCTET_STREAM, SESSION_PARAMS } from "@/app/api/_http/contract";
import { contentQuery, download, downloadChunks, fileRoute, SVG } from "@/app/api/_http/download";
import { baseName, rasterTypeOf } from "@/lib/domain/files";
import { drawableSvg } from "@/lib/domain/svg";

export const GET = fileRoute(
  {
    summary: "Download a file of the workspace",
    params: SESSION_PARAMS,
    query: contentQuery,
    serves: [OCTET_STREAM, "image/*"],
  },
  async ({ skein, principal, params, query }) => {
    if (!query.bytes && query.as !== "image") {
      const chunks = skein.files.readChunks(principal, params.id, query);
      return downloadChunks(chunks, baseName(query.path), rasterTypeOf);
    }
    const bytes = await skein.files.read(principal, params.id, query, query.bytes);
    const svg = query.as === "image" && drawableSvg(bytes);
    if (svg) return download(svg, baseName(query.path), SVG);
    return download(bytes, baseName(query.path), rasterTypeOf(bytes));
  },
);
