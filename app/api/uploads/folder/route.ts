import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { readChunks } from "@/app/api/_http/input";
import { checkFolderSize, type Attachment } from "@/lib/domain/attachments";
import { uploadQuery } from "@/lib/domain/requests";

/** For the form's own lines, which name each file. */
const FRAMING_BYTES = 5_000_000;

export const POST = route(
  {
    summary: "Upload a folder",
    query: uploadQuery,
    takes: "multipart/form-data",
    status: 201,
    answer: json<Attachment>(),
  },
  ({ skein: { attachments }, principal, request, query: { name } }) => {
    const chunks = readChunks(request, (size) => checkFolderSize(0, size - FRAMING_BYTES));
    const type = request.headers.get("content-type") ?? "";
    return attachments.upload(principal, { kind: "folder", name, chunks, type }, request.signal);
  },
);
