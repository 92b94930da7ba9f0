import { z } from "zod";
import { SESSION } from "@/app/api/_http/contract";
import { download, fileReaderOf, fileRoute, linkQuery } from "@/app/api/_http/download";
import { pulled } from "@/app/api/_http/pulled";
import { EXPORT_FORMATS } from "@/lib/domain/export";

const exportQuery = linkQuery.extend({ format: z.enum(EXPORT_FORMATS).default("markdown") });

export const GET = fileRoute(
  {
    summary: "Export a tree",
    params: SESSION,
    query: exportQuery,
    serves: ["text/markdown", "application/json"],
  },
  async (call) => {
    const { skein, params, query } = call;
    const file = await skein.engine.exports.open(() => fileReaderOf(call), params.id, query.format);
    const bytes = pulled(file.portions).pipeThrough(new TextEncoderStream());
    return download(bytes, file.fileName, file.mediaType);
  },
);
