import { OCTET_STREAM, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { readChunks } from "@/app/api/_http/input";
import { checkFileSize, type Attachment } from "@/lib/domain/attachments";
import { uploadQuery } from "@/lib/domain/requests";

export const POST = route(
  {
    summary: "Upload a file",
    query: uploadQuery,
    takes: OCTET_STREAM,
    status: 201,
    answer: json<Attachment>(),
  },
  ({ skein: { attachments }, principal, request, query: { name } }) => {
    const chunks = readChunks(request, (size) =>
      checkFileSize(name, size, attachments.maxUploadBytes),
    );
    return attachments.upload(principal, { kind: "file", name, chunks }, request.signal);
  },
);
