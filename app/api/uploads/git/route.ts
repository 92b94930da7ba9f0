import { route } from "@/app/api/_http/handler";
import { newClone } from "@/lib/domain/requests";

export const POST = route(
  { summary: "Clone a repository as an upload", body: newClone, status: 201, answer: "attachment" },
  ({ skein, principal, request, body }) =>
    skein.attachments.upload(
      principal,
      () => Promise.resolve({ kind: "git", ...body }),
      request.signal,
    ),
);
