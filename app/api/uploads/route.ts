import { OCTET_STREAM, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { readBytes } from "@/app/api/_http/input";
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
  ({ skein, principal, request, query }) =>
    skein.attachments.upload(
      principal,
      async () => {
        const bytes = await readBytes(request, (size) => checkFileSize(query.name, size));
        return { kind: "file", name: query.name, bytes };
      },
      request.signal,
    ),
);
