import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { download, fileRoute, linkQuery } from "@/app/api/_http/download";
import { rasterTypeOf } from "@/lib/domain/files";

export const GET = fileRoute(
  {
    summary: "Download an attached picture",
    params: { ...SESSION_PARAMS, attachmentId: "The attachment's id." },
    query: linkQuery,
    serves: ["image/*"],
  },
  async ({ skein, principal, params }) => {
    const { id, attachmentId } = params;
    const { name, bytes } = await skein.attachments.readPicture(principal, id, attachmentId);
    return download(bytes, name, rasterTypeOf(bytes));
  },
);
