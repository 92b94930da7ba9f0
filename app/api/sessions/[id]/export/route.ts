import { z } from "zod";
import { download, fileRoute } from "@/app/api/_http/download";
import { readQuery } from "@/app/api/_http/input";
import { pulled } from "@/app/api/_http/pulled";
import { EXPORT_FORMATS } from "@/lib/domain/export";

const exportQuery = z.object({ format: z.enum(EXPORT_FORMATS).default("markdown") });

export const GET = fileRoute(async ({ skein, request, params, identify }) => {
  const { format } = readQuery(request, exportQuery);
  const file = await skein.engine.exports.open(identify, params.id, format);
  const bytes = pulled(file.portions).pipeThrough(new TextEncoderStream());
  return download(bytes, file.fileName, file.mediaType);
});
