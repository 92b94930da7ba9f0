import { OCTET_STREAM, SESSION_PARAMS } from "@/app/api/_http/contract";
import { downloadChunks } from "@/app/api/_http/download";
import { route } from "@/app/api/_http/handler";

export const GET = route(
  {
    summary: "Download an attachment as it was sent",
    params: { ...SESSION_PARAMS, attachmentId: "The attachment's id." },
    serves: [OCTET_STREAM],
  },
  async ({ skein, principal, params: { id, attachmentId } }) => {
    const { name, chunks } = await skein.attachments.readOriginal(principal, id, attachmentId);
    return downloadChunks(chunks, name);
  },
);
