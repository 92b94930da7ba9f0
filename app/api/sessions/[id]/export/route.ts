import { z } from "zod";
import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { download, identifyFileReader, fileRoute, linkQuery } from "@/app/api/_http/download";
import { streamFrom } from "@/app/api/_http/stream-from";
import { EXPORT_FORMATS } from "@/lib/domain/export";

const exportQuery = linkQuery.extend({ format: z.enum(EXPORT_FORMATS).default("markdown") });

export const GET = fileRoute(
  {
    summary: "Export a tree",
    params: SESSION_PARAMS,
    query: exportQuery,
    serves: ["text/markdown", "application/json"],
  },
  async (call) => {
    const { skein, params, query } = call;
    const file = await skein.exports.open(() => identifyFileReader(call), params.id, query.format);
    const bytes = streamFrom(file.pieces).pipeThrough(new TextEncoderStream());
    return download(bytes, file.fileName, file.mediaType);
  },
);
