import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { Attachment } from "@/lib/domain/attachments";
import { newClone } from "@/lib/domain/requests";

export const POST = route(
  {
    summary: "Clone a repository as an upload",
    body: newClone,
    status: 201,
    answer: json<Attachment>(),
  },
  ({ skein, principal, request, body }) =>
    skein.attachments.upload(principal, { kind: "git", ...body }, request.signal),
);
