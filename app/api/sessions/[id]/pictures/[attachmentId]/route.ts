import { download, fileRoute } from "@/app/api/_http/download";
import { rasterTypeOf } from "@/lib/domain/files";

export const GET = fileRoute<{ attachmentId: string }>(async ({ skein, principal, params }) => {
  const { name, bytes } = await skein.attachments.picture(
    principal,
    params.id,
    params.attachmentId,
  );
  return download(bytes, name, rasterTypeOf(bytes));
});
