import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { newClone } from "@/lib/domain/requests";

export const POST = route(async ({ skein, principal, request }) => {
  const upload = await skein.attachments.upload(
    principal,
    async () => ({ kind: "git", ...(await readBody(request, newClone)) }),
    request.signal,
  );
  return Response.json(upload, { status: 201 });
});
